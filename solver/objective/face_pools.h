// Many points that match the inside of one face ask three things of it at most: a height at each of
// its corners. So their rows can be pooled into three, whose cost differs only by a constant.
#ifndef ATREST_SOLVER_OBJECTIVE_FACE_POOLS_H_
#define ATREST_SOLVER_OBJECTIVE_FACE_POOLS_H_

#include "geometry/union.h"
#include "solver/objective/motion.h"

/// The normal equations of the moves of a face's corners along its normal.
typedef struct {
  Mat3 matrix;
  Vec3 vector;
} FacePool;

/// Empty pools, by hull and face.
FacePool** face_pools_create(Arena* arena, const Body* body);

/// Adds weight·(value + the move of the found point along its face's normal)² to the cost.
static inline void face_pools_add(FacePool** pools, const SurfacePoint* found, double value,
                                  double weight) {
  FacePool* pool = &pools[found->hull][found->face];
  const Vec3 weighted = scale(found->weights, weight);
  pool->matrix = mat_add(pool->matrix, outer(weighted, found->weights));
  pool->vector = add_scaled(pool->vector, weighted, value);
}

/// Adds the rows of all pools.
void face_pools_terms(Arena* arena, FacePool* const* pools, Motion motion, Terms* terms);

#endif  // ATREST_SOLVER_OBJECTIVE_FACE_POOLS_H_
