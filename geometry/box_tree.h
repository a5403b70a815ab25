// A bounding volume hierarchy over points or triangles: a k-d tree with eight children to a node,
// whose boxes are tested side by side. The boxes are floats, so they only rule items out, and the
// caller tests the rest exactly.
#ifndef ATREST_GEOMETRY_BOX_TREE_H_
#define ATREST_GEOMETRY_BOX_TREE_H_

#include "core/arena.h"
#include "geometry/lanes.h"
#include "geometry/mesh.h"

enum { BOX_TREE_DEPTH = 48 };

typedef struct {
  LaneVec bounds[2];    ///< low and high, from the tree's origin; a spare lane's box is empty
  int children[LANES];  ///< a node's index, or ~i for item i
} BoxNode;

typedef struct {
  const BoxNode* nodes;  ///< the root is the first
  Vec3 origin;
  double size;  ///< the diagonal of the box around all items
} BoxTree;

/// The items are `count` triangles, or points if `triangles` is NULL.
BoxTree box_tree_build(Arena* arena, const Vec3* points, const Triangle* triangles, int count);

/// A depth-first walk that takes the cheapest child first. Set `depth` to 0 to start.
typedef struct {
  LaneMask keys[BOX_TREE_DEPTH];
  const BoxNode* nodes[BOX_TREE_DEPTH];
  int depth;
} BoxWalk;

/// Goes down into a node. The `costs` of its children are not negative.
LANE_FUNCTION void walk_enter(BoxWalk* walk, const BoxNode* node, Lanes costs) {
  walk->nodes[walk->depth] = node;
  walk->keys[walk->depth++] = lanes_keys(costs);
}

/// Gives the next child that costs less than `limit`. False if none is left.
LANE_FUNCTION bool walk_next(BoxWalk* walk, float limit, int* child) {
  for (; walk->depth > 0; walk->depth--) {
    LaneMask* keys = &walk->keys[walk->depth - 1];
    const int key = lanes_least(*keys);
    if (!(key_value(key) < limit)) continue;
    *keys |= (*keys == key) & INT_MAX;
    *child = walk->nodes[walk->depth - 1]->children[key & (LANES - 1)];
    return true;
  }
  return false;
}

/// Rounding to floats moves a point by well under this share of its distance from the origin.
static const double kFloatSlack = 1e-6;

/// A box around a point that allows for that, from the tree's origin.
typedef struct {
  LaneVec low, high;
} PointProbe;

LANE_FUNCTION PointProbe point_probe(const BoxTree* tree, Vec3 point) {
  const Vec3 p = sub(point, tree->origin),
             slack = scale(vec3(fabs(p.x), fabs(p.y), fabs(p.z)), kFloatSlack);
  return (PointProbe){lanes_of_vec(sub(p, slack)), lanes_of_vec(add(p, slack))};
}

/// No more than the squared distance from the point to each child.
LANE_FUNCTION Lanes node_distances2(const BoxNode* node, const PointProbe* probe) {
  return lanes_gap2(lanes_sub(node->bounds[0], probe->high),
                    lanes_sub(probe->low, node->bounds[1])) *
         (float)(1 - 2 * kFloatSlack);
}

#endif  // ATREST_GEOMETRY_BOX_TREE_H_
