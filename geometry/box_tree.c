// The items are sorted by their Morton codes, which interleave the bits of their coordinates. Each
// bit is then a cut through the middle of a cell, and each node a range of the sorted items.
#include "geometry/box_tree.h"

#include <stdint.h>
#include <string.h>

// A code has three digits of this many bits, and as many bits for each axis.
enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };
// From this depth on, ranges are cut by count, which bounds the depth for any number of items.
enum { SPATIAL_DEPTH = BOX_TREE_DEPTH - 12 };

typedef struct {
  float low[4], high[4];  // the fourth only fills a vector
} Bounds;

typedef struct {
  uint32_t code;
  int item;
} Entry;

typedef struct {
  Arena* arena;
  const Bounds* bounds;  // per item
  Entry *entries, *spare;
  LIST(BoxNode) nodes;
} Builder;

static const Bounds kEmpty = {{INFINITY, INFINITY, INFINITY, INFINITY},
                              {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};

static inline void include(Bounds* restrict all, const Bounds* restrict more) {
#pragma GCC unroll 1  // once unrolled, it would not be vectorised
  for (int k = 0; k < 4; k++) {
    all->low[k] = more->low[k] < all->low[k] ? more->low[k] : all->low[k];
    all->high[k] = more->high[k] > all->high[k] ? more->high[k] : all->high[k];
  }
}

// Puts two zeros before each bit.
static uint32_t spread_bits(uint32_t x) {
  x = (x | x << 8) & 0x00f00fU;
  x = (x | x << 4) & 0x0c30c3U;
  return (x | x << 2) & 0x249249U;
}

// Gives the entries codes within the cube around them, and sorts them by radix.
static void sort_entries(const Builder* b, Entry* entries, int count) {
  Bounds all = kEmpty;
  for (int i = 0; i < count; i++) include(&all, &b->bounds[entries[i].item]);
  double side = 1e-30;
  for (int k = 0; k < 3; k++) side = greater(side, all.high[k] - all.low[k]);
  const double rate = DIGITS / side;
  int starts[3][DIGITS + 1] = {0};
  Entry *from = b->spare, *to = entries;
  for (int i = 0; i < count; i++) {
    const Bounds* own = &b->bounds[entries[i].item];
    uint32_t code = 0;
    for (int k = 0; k < 3; k++) {
      const float place = (own->low[k] + own->high[k]) / 2 - all.low[k];
      code |= spread_bits((uint32_t)clamp(place * rate, 0, DIGITS - 1)) << k;
    }
    from[i] = (Entry){code, entries[i].item};
    for (int d = 0; d < 3; d++) starts[d][(code >> d * DIGIT_BITS) % DIGITS + 1]++;
  }
  for (int d = 0; d < 3; d++) {
    for (int k = 1; k < DIGITS; k++) starts[d][k] += starts[d][k - 1];
    for (int i = 0; i < count; i++)
      to[starts[d][(from[i].code >> d * DIGIT_BITS) % DIGITS]++] = from[i];
    Entry* sorted = to;
    to = from;
    from = sorted;
  }
}

// Where the highest bit that varies in a range changes. A range within one cell gets finer codes.
static int find_cut(const Builder* b, int first, int end, int depth) {
  const Entry* entries = b->entries;
  if (depth < SPATIAL_DEPTH && end - first > 4 * LANES &&
      entries[first].code == entries[end - 1].code)
    sort_entries(b, b->entries + first, end - first);
  const uint32_t varying = entries[first].code ^ entries[end - 1].code;
  if (!varying || depth >= SPATIAL_DEPTH) return first + (end - first) / 2;
  const uint32_t bit = 0x80000000U >> __builtin_clz(varying);
  for (int count = end - first; count > 1; count -= count / 2)
    first += entries[first + count / 2].code & bit ? 0 : count / 2;
  return first + 1;
}

// Divides a range among a node's children, by cutting the largest part until each fits in a node.
// Returns their number.
static int divide_range(const Builder* b, int first, int end, int depth, int cuts[LANES + 1]) {
  if (end - first <= LANES) {
    for (int c = 0; c <= LANES; c++) cuts[c] = first + c;
    return end - first;
  }
  cuts[0] = first;
  cuts[1] = end;
  for (int count = 1; count < LANES; count++) {
    int largest = 0;
    for (int c = 1; c < count; c++)
      if (cuts[c + 1] - cuts[c] > cuts[largest + 1] - cuts[largest]) largest = c;
    if (cuts[largest + 1] - cuts[largest] <= LANES) return count;
    for (int c = count; c > largest; c--) cuts[c + 1] = cuts[c];
    cuts[largest + 1] = find_cut(b, cuts[largest], cuts[largest + 2], depth);
  }
  return LANES;
}

// Appends the node of a range, and those below it. Returns the box around its items.
static Bounds add_node(Builder* b, int first, int end, int depth) {
  b->nodes.items =
      arena_grow(b->arena, b->nodes.items, b->nodes.count, &b->nodes.capacity, sizeof(BoxNode));
  const int index = b->nodes.count++;
  int cuts[LANES + 1];
  const int count = divide_range(b, first, end, depth, cuts);
  Bounds all = kEmpty;
  for (int c = 0; c < LANES; c++) {
    Bounds own = kEmpty;
    int child = ~0;
    if (c < count && cuts[c + 1] - cuts[c] == 1) {
      child = ~b->entries[cuts[c]].item;
      own = b->bounds[~child];
    } else if (c < count) {
      child = b->nodes.count;
      own = add_node(b, cuts[c], cuts[c + 1], depth + 1);
    }
    include(&all, &own);
    BoxNode* node = &b->nodes.items[index];
    node->children[c] = child;
    lane_set(&node->bounds[0], c, vec3(own.low[0], own.low[1], own.low[2]));
    lane_set(&node->bounds[1], c, vec3(own.high[0], own.high[1], own.high[2]));
  }
  return all;
}

BoxTree box_tree_build(Arena* arena, const Vec3* points, const Triangle* triangles, int count) {
  BoxTree tree = {0};
  if (count) tree.origin = points[triangles ? triangles->v[0] : 0];
  Arena* scratch = arena_child(arena);
  Bounds* bounds = NEW_UNSET(scratch, Bounds, count);
  Builder b = {arena, bounds, NEW_UNSET(scratch, Entry, count), NEW_UNSET(scratch, Entry, count),
               .nodes.capacity = 2 + count / 4};
  b.nodes.items = NEW_UNSET(arena, BoxNode, b.nodes.capacity);
  for (int i = 0; i < count; i++) {
    Box box = box_empty();
    for (int k = 0; k < (triangles ? 3 : 1); k++)
      box = box_include(box, points[triangles ? triangles[i].v[k] : i]);
    const Vec3 low = sub(box.low, tree.origin), high = sub(box.high, tree.origin);
    bounds[i] = (Bounds){{(float)low.x, (float)low.y, (float)low.z},
                         {(float)high.x, (float)high.y, (float)high.z}};
    b.entries[i].item = i;
  }
  if (count > LANES) sort_entries(&b, b.entries, count);
  const Bounds all = add_node(&b, 0, count, 0);
  arena_release(scratch);
  tree.nodes = b.nodes.items;
  if (count)
    tree.size =
        norm(vec3(all.high[0] - all.low[0], all.high[1] - all.low[1], all.high[2] - all.low[2]));
  return tree;
}
