// Distances and overlaps between convex sets.
#ifndef ATREST_GEOMETRY_DISTANCE_H_
#define ATREST_GEOMETRY_DISTANCE_H_

#include "geometry/hull.h"
#include "geometry/vec.h"

/// The convex hull of some points, moved by `shift`.
typedef struct {
  const Vec3* points;
  int count;
  Vec3 shift;
} Convex;

static inline Convex convex_of(const Hull* hull) {
  return (Convex){hull->vertices, hull->vertex_count, {0, 0, 0}};
}

typedef struct {
  double distance;  ///< 0 if they touch or overlap, and then the rest means nothing
  Vec3 normal;      ///< from the first to the second
  Vec3 point[2];    ///< the nearest point of each
} Separation;

/// By GJK. Once the distance is known to exceed `reach`, it returns some value above `reach`.
Separation convex_separation(Convex a, Convex b, double reach);

/// The room between the two along a unit `normal` from `a` to `b`; negative if they overlap on it.
double gap_along(Convex a, Convex b, Vec3 normal);

/// The direction in which to move `b` out of `a`, which it overlaps, by the shortest way found.
Vec3 overlap_normal(const Hull* a, const Hull* b);

#endif  // ATREST_GEOMETRY_DISTANCE_H_
