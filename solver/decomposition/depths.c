#include "solver/decomposition/depths.h"

#include <string.h>

#include "core/kernel.h"
#include "geometry/lanes.h"
#include "solver/tuning.h"

// Faces are rounded to floats so many at a time.
enum { FACE_RUN = 128 };
// After every so many faces, points that are all outside are given up.
enum { SIEVE_FACES = 8 };

typedef struct {
  float x, y, z, offset;
} FloatPlane;

static inline FloatPlane float_plane(const Hull* hull, int face) {
  const Plane plane = hull->planes[face];
  return (FloatPlane){(float)plane.normal.x, (float)plane.normal.y, (float)plane.normal.z,
                      (float)height_above(plane, hull->box.low)};
}

LANE_FUNCTION LaneVec vectors_from(float columns[3][DEPTH_BATCH], int first) {
  return (LaneVec){lanes_load(&columns[0][first]), lanes_load(&columns[1][first]),
                   lanes_load(&columns[2][first])};
}

VECTOR_KERNEL void depth_batch_measure(DepthBatch* batch) {
  for (int i = 0; i < DEPTH_BATCH; i++) {
    batch->top[i] = -INFINITY;
    batch->way_out[i] = INFINITY;
  }
  for (int first = 0; first < batch->hull->face_count; first += FACE_RUN) {
    FloatPlane planes[FACE_RUN];
    const int count = imin(FACE_RUN, batch->hull->face_count - first);
    for (int f = 0; f < count; f++) planes[f] = float_plane(batch->hull, first + f);
    for (int i = 0; i < batch->count; i += LANES) {
      const LaneVec p = vectors_from(batch->points, i), n = vectors_from(batch->normals, i);
      Lanes top = lanes_load(&batch->top[i]), back = -lanes_load(&batch->way_out[i]);
      for (const FloatPlane* f = planes; f < planes + count; f++) {
        const Lanes height = f->x * p.x + f->y * p.y + f->z * p.z + f->offset,
                    along = f->x * n.x + f->y * n.y + f->z * n.z;
        top = lanes_greater(height, top);
        // A face that the normal does not lead to gives a NaN, which is never the greater.
        back = lanes_greater((Lanes)((LaneMask)(height / along) | (along <= 1e-6F)), back);
      }
      back = -back;
      memcpy(&batch->top[i], &top, sizeof top);
      memcpy(&batch->way_out[i], &back, sizeof back);
    }
  }
}

void sample_depths(const Surface* surface, const int* samples, int count, const Hull* hull,
                   double* depths) {
  DepthBatch b = {.hull = hull};
  for (int first = 0; first < count; first += DEPTH_BATCH) {
    b.count = 0;
    for (int i = first; i < imin(count, first + DEPTH_BATCH); i++)
      depth_batch_add(&b, surface->samples[samples[i]], surface->normals[samples[i]]);
    depth_batch_measure(&b);
    // A hull with too few vertices cuts off corners. That counts for less, since the fit reduces
    // it.
    for (int i = 0; i < b.count; i++) {
      const double depth =
          greater(b.way_out[i], 0) + (b.way_out[i] <= 0) * kShortfallShare * greater(b.top[i], 0);
      depths[first + i] = isinf(depth) ? 0 : depth;
    }
  }
}

// Keeps those of at most a batch of points that lie below all the planes.
VECTOR_KERNEL static int sieve(const Hull* hull, const FloatPlane* planes, int face_count,
                               const Vec3* points, int* indices, int count) {
  float columns[3][DEPTH_BATCH] = {0};
  for (int i = 0; i < count; i++) {
    for (int k = 0; k < 3; k++)
      columns[k][i] = (float)component(sub(points[indices[i]], hull->box.low), k);
  }
  int kept = 0;
  for (int i = 0; i < count; i += LANES) {
    const LaneVec p = vectors_from(columns, i);
    unsigned inside = (1U << imin(LANES, count - i)) - 1;
    for (int first = 0; first < face_count && inside; first += SIEVE_FACES) {
      Lanes top = lanes_of(-INFINITY);
      for (const FloatPlane* f = planes + first; f < planes + imin(face_count, first + SIEVE_FACES);
           f++)
        top = lanes_greater(f->x * p.x + f->y * p.y + f->z * p.z + f->offset, top);
      inside &= lanes_bits(top < 0);
    }
    for (; inside; inside &= inside - 1) indices[kept++] = indices[i + __builtin_ctz(inside)];
  }
  return kept;
}

int keep_contained(const Hull* hull, double margin, const Vec3* points, int* indices, int count) {
  const Box box = hull->box;
  int kept = 0;
  for (int i = 0; i < count && hull->face_count; i++) {
    const Vec3 p = points[indices[i]], below = sub(box.low, p), above = sub(p, box.high);
    indices[kept] = indices[i];
    kept += greater(greater(greater(below.x, above.x), greater(below.y, above.y)),
                    greater(below.z, above.z)) < margin;
  }
  for (int first = 0; first < hull->face_count && kept; first += FACE_RUN) {
    FloatPlane planes[FACE_RUN];
    const int face_count = imin(FACE_RUN, hull->face_count - first);
    for (int f = 0; f < face_count; f++) {
      planes[f] = float_plane(hull, first + f);
      planes[f].offset -= (float)margin;
    }
    count = kept;
    kept = 0;
    for (int i = 0; i < count; i += DEPTH_BATCH) {
      const int left =
          sieve(hull, planes, face_count, points, indices + i, imin(DEPTH_BATCH, count - i));
      memmove(indices + kept, indices + i, (size_t)left * sizeof *indices);
      kept += left;
    }
  }
  return kept;
}
