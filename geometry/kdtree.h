// Nearest neighbours among points.
#ifndef ATREST_GEOMETRY_KDTREE_H_
#define ATREST_GEOMETRY_KDTREE_H_

#include "core/arena.h"
#include "geometry/box_tree.h"

typedef struct {
  const Vec3* points;  ///< a copy
  int count;
  BoxTree boxes;
} KdTree;

KdTree kdtree_build(Arena* arena, const Vec3* points, int count);

typedef struct {
  int index;
  double distance2;
} Neighbor;

typedef struct {
  Vec3 point;
  double reach;
  bool (*accept)(const void* context, int index);  ///< may be NULL
  const void* context;
} KdQuery;

/// Writes the `wanted` nearest accepted points within reach, nearest first. Returns how many.
int kdtree_search(const KdTree* tree, KdQuery query, int wanted, Neighbor* found);

/// The same among all points.
static inline int kdtree_nearest(const KdTree* tree, Vec3 point, double reach, int wanted,
                                 Neighbor* found) {
  return kdtree_search(tree, (KdQuery){.point = point, .reach = reach}, wanted, found);
}

/// The same again, and faster if many are wanted. It starts from `*usual`, a distance that would
/// hold them in the searches so far, and updates it; that is 0 at first. Of points whose distances
/// differ by less than a hundred-thousandth, it may take either as the nearer.
int kdtree_patch(const KdTree* tree, Vec3 point, double reach, int wanted, double* usual,
                 Neighbor* found);

#endif  // ATREST_GEOMETRY_KDTREE_H_
