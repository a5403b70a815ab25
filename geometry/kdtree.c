#include "geometry/kdtree.h"

// Ranges this short are searched one by one.
enum { LEAF_SIZE = 8 };

// Hoare's selection: puts the median along `axis` at `middle`.
static void select_median(KdNode* nodes, int count, int middle, int axis) {
  for (int low = 0, high = count - 1; low < high;) {
    double pivot = component(nodes[middle].point, axis);
    int i = low, j = high;
    while (i <= j) {
      while (component(nodes[i].point, axis) < pivot) i++;
      while (component(nodes[j].point, axis) > pivot) j--;
      if (i > j) break;
      KdNode swapped = nodes[i];
      nodes[i++] = nodes[j];
      nodes[j--] = swapped;
    }
    if (j < middle) low = i;
    if (middle < i) high = j;
  }
}

static void arrange(KdNode* nodes, int count) {
  if (count <= LEAF_SIZE) return;
  Box box = box_empty();
  for (int i = 0; i < count; i += 1 + count / 32) box = box_include(box, nodes[i].point);
  Vec3 size = sub(box.high, box.low);
  int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
  int middle = count / 2;
  select_median(nodes, count, middle, axis);
  nodes[middle].axis = axis;
  arrange(nodes, middle);
  arrange(nodes + middle + 1, count - middle - 1);
}

KdTree kdtree_build(Arena* arena, const Vec3* points, int count) {
  KdTree tree = {NEW(arena, KdNode, count), count};
  for (int i = 0; i < count; i++) tree.nodes[i] = (KdNode){.point = points[i], .index = i};
  arrange(tree.nodes, count);
  return tree;
}

typedef struct {
  KdQuery query;
  Neighbor* found;
  int count, wanted;
  double limit2;
} Search;

static inline void offer(Search* search, const KdNode* node) {
  double d2 = distance2(node->point, search->query.point);
  if (d2 >= search->limit2) return;
  if (search->query.accept && !search->query.accept(search->query.context, node->index)) return;
  int slot = search->count < search->wanted ? search->count++ : search->wanted - 1;
  for (; slot > 0 && search->found[slot - 1].distance2 > d2; slot--)
    search->found[slot] = search->found[slot - 1];
  search->found[slot] = (Neighbor){node->index, d2};
  if (search->count == search->wanted) search->limit2 = search->found[search->count - 1].distance2;
}

static void visit(Search* search, const KdNode* nodes, int count) {
  if (count <= LEAF_SIZE) {
    for (int i = 0; i < count; i++) offer(search, &nodes[i]);
    return;
  }
  int middle = count / 2;
  const KdNode* split = &nodes[middle];
  double side = component(sub(search->query.point, split->point), split->axis);
  const KdNode* halves[2] = {nodes, split + 1};
  int counts[2] = {middle, count - middle - 1}, near = side > 0;
  visit(search, halves[near], counts[near]);
  if (side * side >= search->limit2) return;
  offer(search, split);
  visit(search, halves[!near], counts[!near]);
}

int kdtree_search(const KdTree* tree, KdQuery query, int wanted, Neighbor* found) {
  Search search = {query, found, 0, wanted, square(query.reach)};
  visit(&search, tree->nodes, tree->count);
  return search.count;
}
