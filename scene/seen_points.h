// Points that a camera saw on an object, now or in an earlier fit.
#ifndef ATREST_SCENE_SEEN_POINTS_H_
#define ATREST_SCENE_SEEN_POINTS_H_

#include <stdint.h>

#include "geometry/kdtree.h"

/// An observed point, smoothed over its neighbours.
typedef struct {
  Vec3 position;
  Vec3 normal;  ///< rough
  Vec3 toward;  ///< the direction to its camera
} SeenPoint;

typedef struct {
  SeenPoint* items;  ///< in an order in which every prefix is an even sample
  int count;
  double noise;  ///< m; the observation's
} SeenPoints;

static inline SeenPoint seen_point_transform(Affine pose, SeenPoint seen) {
  return (SeenPoint){transform(pose, seen.position), mat_apply(pose.linear, seen.normal),
                     mat_apply(pose.linear, seen.toward)};
}

/// Points that stand for the patches of surface around them.
typedef struct {
  SeenPoints points;
  KdTree tree;
  double spacing;  ///< m; few places on that surface are farther from every point
} SeenSurface;

/// With a copy of the points under a rigid `pose`.
SeenSurface seen_surface_create(Arena* arena, SeenPoints points, Affine pose);

/// The nearest point whose patch passes within `band` of `p`; -1 if there is none. Unless `normal`
/// is zero, the patch must look that way.
int seen_surface_at(const SeenSurface* surface, Vec3 p, Vec3 normal, double band);

#endif  // ATREST_SCENE_SEEN_POINTS_H_
