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

// A patch is chosen from this many points at most.
enum { MOST_GATHERED = 64 };
// It is looked for within this multiple of the usual distance, which follows each search by the
// second share.
static const double kPatchReserve = 1.2, kUsualRate = 0.2;

// Lists the points that may lie within reach, in any order. Returns their number, or -1 if they are
// too many.
LANE_FUNCTION int gather_points(const KdTree* tree, Vec3 point, double reach,
                                int indices[MOST_GATHERED + LANES]) {
  const PointProbe probe = point_probe(&tree->boxes, point);
  const float limit2 = (float)lesser(square(reach), FLT_MAX);
  int stack[BOX_TREE_DEPTH * LANES], size = 1, count = 0;
  stack[0] = 0;
  while (size > 0 && count <= MOST_GATHERED) {
    const BoxNode* node = &tree->boxes.nodes[stack[--size]];
    const LaneMask is_near = node_distances2(node, &probe) < limit2;
    for (int k = 0; k < LANES; k++) {  // without a branch, which would be mispredicted
      const int child = node->children[k];
      stack[size] = child;
      indices[count] = ~child;
      size += is_near[k] & (child >= 0);
      count += is_near[k] & (child < 0);
    }
  }
  return count > MOST_GATHERED ? -1 : count;
}

// Writes the nearest of the listed points that lie within reach, and returns their number.
LANE_FUNCTION int keep_nearest(const KdTree* tree, Vec3 point, double reach, const int* indices,
                               int count, int wanted, Neighbor* found) {
  Neighbor listed[MOST_GATHERED], sorted[MOST_GATHERED];
  int keys[MOST_GATHERED], within = 0;
  for (int i = 0; i < MOST_GATHERED; i++) keys[i] = INT_MAX;
  for (int i = 0; i < count; i++) {
    listed[i] = (Neighbor){indices[i], distance2(tree->points[indices[i]], point)};
    const bool is_within = listed[i].distance2 < square(reach);
    const float value = is_within ? (float)listed[i].distance2 : INFINITY;
    memcpy(&keys[i], &value, sizeof value);
    keys[i] = (keys[i] & -MOST_GATHERED) | i;
    within += is_within;
  }
  for (int i = 0; i < count; i++) {
    int before = 0;
    for (int j = 0; j < MOST_GATHERED; j++) before += keys[j] < keys[i];
    sorted[before] = listed[i];
  }
  memcpy(found, sorted, (size_t)imin(within, wanted) * sizeof *found);
  return imin(within, wanted);
}

VECTOR_KERNEL int kdtree_patch(const KdTree* tree, Vec3 point, double reach, int wanted,
                               double* usual, Neighbor* found) {
  int indices[MOST_GATHERED + LANES], count = -1;
  double near = *usual;
  for (int attempt = 0; attempt < 2 && count < 0 && near > 0 && tree->count; attempt++) {
    near = lesser(reach, near * kPatchReserve * (attempt ? kPatchReserve : 1));
    const int gathered = gather_points(tree, point, near, indices);
    if (gathered < 0) break;
    if (gathered >= wanted || near == reach)
      count = keep_nearest(tree, point, near, indices, gathered, wanted, found);
    if (count < wanted && near < reach) count = -1;
  }
  if (count < 0) count = kdtree_nearest(tree, point, reach, wanted, found);
  if (count == wanted) {
    const double own = sqrt(found[count - 1].distance2);
    *usual = *usual > 0 ? *usual + kUsualRate * (lesser(own, 2 * *usual) - *usual) : own;
  }
  return count;
}
