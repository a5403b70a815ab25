// A geom's bounding sphere and oriented bounding box.
#ifndef ATREST_VALIDATION_BOUNDS_H_
#define ATREST_VALIDATION_BOUNDS_H_

#include "validation/geoms.h"

typedef struct {
  Affine pose;
  double radius;  ///< 0 for a plane
  Vec3 middle, half_size;
} GeomBounds;

static inline GeomBounds geom_bounds(const mjModel* model, const mjData* data, int geom) {
  const Affine pose = geom_pose(data, geom);
  const mjtNum* box = model->geom_aabb + 6 * (ptrdiff_t)geom;
  return (GeomBounds){pose, model->geom_rbound[geom], transform(pose, vec3(box[0], box[1], box[2])),
                      vec3(box[3], box[4], box[5])};
}

/// The widest gap between the boxes along a normal of the first.
static inline double gap_over_faces(const GeomBounds* a, const GeomBounds* b) {
  double widest = -INFINITY;
  for (int i = 0; i < 3; i++) {
    const Vec3 normal = column(a->pose.linear, i);
    double reach = component(a->half_size, i);
    for (int k = 0; k < 3; k++)
      reach += component(b->half_size, k) * fabs(dot(normal, column(b->pose.linear, k)));
    widest = greater(widest, fabs(dot(normal, sub(b->middle, a->middle))) - reach);
  }
  return widest;
}

/// At most the distance between the geoms. It looks no closer once that is over `enough`.
static inline double bounds_gap(const GeomBounds* a, const GeomBounds* b, double enough) {
  const Vec3 apart = sub(b->pose.offset, a->pose.offset);
  if (a->radius == 0) return dot(apart, a->pose.linear.z) - b->radius;
  if (b->radius == 0) return -dot(apart, b->pose.linear.z) - a->radius;
  const double gap = norm(apart) - a->radius - b->radius;
  return gap > enough ? gap : greater(gap, greater(gap_over_faces(a, b), gap_over_faces(b, a)));
}

#endif  // ATREST_VALIDATION_BOUNDS_H_
