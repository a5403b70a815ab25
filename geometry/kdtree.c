#include "geometry/kdtree.h"

#include <float.h>

#include "core/kernel.h"

KdTree kdtree_build(Arena* arena, const Vec3* points, int count) {
  return (KdTree){COPY(arena, Vec3, points, count), count,
                  box_tree_build(arena, points, NULL, count)};
}

VECTOR_KERNEL int kdtree_search(const KdTree* tree, KdQuery query, int wanted, Neighbor* found) {
  if (!tree->count) return 0;
  const PointProbe probe = point_probe(&tree->boxes, query.point);
  double limit2 = square(query.reach);
  int count = 0, child = 0;
  BoxWalk walk;
  walk.depth = 0;
  do {
    if (child >= 0) {
      const BoxNode* node = &tree->boxes.nodes[child];
      walk_enter(&walk, node, node_distances2(node, &probe));
      continue;
    }
    const double d2 = distance2(tree->points[~child], query.point);
    if (!(d2 < limit2) || (query.accept && !query.accept(query.context, ~child))) continue;
    int slot = count < wanted ? count++ : wanted - 1;
    for (; slot > 0 && found[slot - 1].distance2 > d2; slot--) found[slot] = found[slot - 1];
    found[slot] = (Neighbor){~child, d2};
    if (count == wanted) limit2 = found[count - 1].distance2;
  } while (walk_next(&walk, (float)lesser(limit2, FLT_MAX), &child));
  return count;
}
