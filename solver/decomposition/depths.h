// How deep many points lie in one hull, in vector instructions.
#ifndef ATREST_SOLVER_DECOMPOSITION_DEPTHS_H_
#define ATREST_SOLVER_DECOMPOSITION_DEPTHS_H_

#include "geometry/hull.h"
#include "solver/start/surface.h"

enum { DEPTH_BATCH = 64 };

/// Starts as `{hull}`, and again whenever `count` is set to 0.
typedef struct {
  const Hull* hull;
  int count;
  float points[3][DEPTH_BATCH], normals[3][DEPTH_BATCH];  ///< from the low corner of its box
  float top[DEPTH_BATCH];                                 ///< the largest height above a face
  float way_out[DEPTH_BATCH];  ///< along the normal; infinite if the hull has no faces
} DepthBatch;

static inline void depth_batch_add(DepthBatch* batch, Vec3 point, Vec3 normal) {
  for (int k = 0; k < 3; k++) {
    batch->points[k][batch->count] = (float)component(sub(point, batch->hull->box.low), k);
    batch->normals[k][batch->count] = (float)component(normal, k);
  }
  batch->count++;
}

/// Fills in `top` and `way_out`.
void depth_batch_measure(DepthBatch* batch);

/// How far each of `count` samples is from where the hull puts the surface: along its normal if it
/// is inside.
void sample_depths(const Surface* surface, const int* samples, int count, const Hull* hull,
                   double* depths);

/// Keeps those of the listed points that lie less than `margin` above each face of the hull and of
/// its box, in order. Returns their number.
int keep_contained(const Hull* hull, double margin, const Vec3* points, int* indices, int count);

#endif  // ATREST_SOLVER_DECOMPOSITION_DEPTHS_H_
