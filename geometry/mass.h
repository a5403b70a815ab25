// Volume integrals, and the mass properties that follow from them.
#ifndef ATREST_GEOMETRY_MASS_H_
#define ATREST_GEOMETRY_MASS_H_

#include "geometry/hull.h"
#include "geometry/vec.h"

/// Integrals of 1, p and p·pᵀ over a solid.
typedef struct {
  double volume;
  Vec3 first;
  Mat3 second;
} Moments;

typedef struct {
  double mass;
  Vec3 center;
  Mat3 inertia;  ///< about the centre
} MassProperties;

/// a + weight·b
Moments moments_add(Moments a, Moments b, double weight);

/// What a counter-clockwise polygon of a closed surface adds to the moments of the solid inside.
Moments polygon_moments(const Vec3* corners, int count);

Moments hull_moments(const Hull* hull);

static inline Vec3 moments_center(Moments moments) {
  return scale(moments.first, 1 / moments.volume);
}

/// Of the solid's image under a map that does not mirror it.
Moments moments_transform(Moments moments, Affine map);

/// Changes `count` parts alike, by one affine map and one factor, so that they add up to `whole`.
/// Parts that span no volume stay as they are.
void moments_match(Moments* parts, int count, Moments whole);

/// Of a body made of `count` parts that do not overlap.
MassProperties mass_properties(const Moments* parts, const double* densities, int count);

#endif  // ATREST_GEOMETRY_MASS_H_
