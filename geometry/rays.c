// Embree would cast these rays too, but its scheduler, TBB, changes the host's thread limit, leaves
// a thread running, and aborts the process if that thread cannot start.
#include "geometry/rays.h"

// A node has this many children, whose boxes the compiler tests side by side.
enum { WIDTH = 4 };
// More triangles than the first make an inner node. From the second's depth on, they are divided by
// count, which bounds the depth by the third for any number of triangles.
enum { LEAF_SIZE = 4, SPATIAL_DEPTH = 16, MOST_DEPTH = 32 };

// A triangle is this much larger, in barycentric coordinates, so that no ray slips between two. A
// box is larger by the same share of the ray's length.
static const double kOverlap = 1e-9;

// A leaf is the `count` triangles from `first` on in the target's order, and may be empty. With a
// count of INNER, `first` is the index of a node.
enum { INNER = -1 };
typedef struct {
  int first, count;
} Child;

typedef struct {
  double bounds[2][3][WIDTH];  // low and high, by axis and child
  Child children[WIDTH];
} Node;

typedef struct {
  Vec3 center;
  int triangle;
} Item;

struct RayTarget {
  Mesh mesh;
  Item* order;
  LIST(Node*) nodes;
  Child root;
};

// Moves the items on the low side of the middle of their longest extent to the front. Returns their
// number.
static int partition(Item* items, int count) {
  Box box = box_empty();
  for (int i = 0; i < count; i++) box = box_include(box, items[i].center);
  const Vec3 size = sub(box.high, box.low);
  const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
  const double middle = component(box_center(box), axis);
  int low = 0;
  for (int i = 0; i < count; i++) {
    if (component(items[i].center, axis) >= middle) continue;
    Item moved = items[i];
    items[i] = items[low];
    items[low++] = moved;
  }
  return low;
}

// The start of the second half of the items from `first` to `end`.
static int divide(const RayTarget* target, int first, int end, int depth) {
  const int count = end - first;
  if (count <= LEAF_SIZE) return end;
  const int low = depth < SPATIAL_DEPTH ? partition(target->order + first, count) : 0;
  return first + (low > 0 && low < count ? low : count / 2);
}

// Also gives the box around the triangles.
static Child build(Arena* arena, RayTarget* target, int first, int end, int depth, Box* box) {
  *box = box_empty();
  if (end - first <= LEAF_SIZE) {
    for (int i = first; i < end; i++) {
      const Triangle triangle = target->mesh.triangles[target->order[i].triangle];
      for (int k = 0; k < 3; k++) *box = box_include(*box, target->mesh.vertices[triangle.v[k]]);
    }
    return (Child){first, end - first};
  }
  const int middle = divide(target, first, end, depth);
  const int cuts[WIDTH + 1] = {first, divide(target, first, middle, depth), middle,
                               divide(target, middle, end, depth), end};
  Node* node = NEW(arena, Node, 1);
  for (int c = 0; c < WIDTH; c++) {
    Box own;
    node->children[c] = build(arena, target, cuts[c], cuts[c + 1], depth + 1, &own);
    *box = box_join(*box, own);
    for (int k = 0; k < 3; k++) {
      node->bounds[0][k][c] = component(own.low, k);
      node->bounds[1][k][c] = component(own.high, k);
    }
  }
  PUSH(arena, target->nodes, node);
  return (Child){target->nodes.count - 1, INNER};
}

RayTarget* ray_target_create(Arena* arena, const Mesh* mesh) {
  const int count = mesh->triangle_count;
  RayTarget* target = NEW(arena, RayTarget, 1);
  *target = (RayTarget){.mesh = *mesh, .order = NEW(arena, Item, count)};
  for (int i = 0; i < count; i++) {
    const Vec3 thirds = vec3(1.0 / 3, 1.0 / 3, 1.0 / 3);
    target->order[i] = (Item){triangle_point(mesh->vertices, mesh->triangles[i], thirds), i};
  }
  target->root = build(arena, target, 0, count, 0, &(Box){0});
  return target;
}

typedef struct {
  Vec3 origin, direction, inverse;
  double start, end;  // `end` is that of the nearest hit so far
  int hit;
} Cast;

// Where the ray enters each child's box; INFINITY if it misses, or enters beyond its nearest hit.
static void enter_boxes(const Cast* cast, const Node* node, double* restrict enter) {
  const double *near[3], *far[3];
  for (int k = 0; k < 3; k++) {
    near[k] = node->bounds[component(cast->inverse, k) < 0][k];
    far[k] = node->bounds[component(cast->inverse, k) >= 0][k];
  }
#pragma GCC unroll 1  // once unrolled, it would not be vectorised
  for (int c = 0; c < WIDTH; c++) {
    double in = cast->start, out = cast->end;
    for (int k = 0; k < 3; k++) {
      const double from = component(cast->origin, k), inverse = component(cast->inverse, k);
      in = greater(in, (near[k][c] - from) * inverse);
      out = lesser(out, (far[k][c] - from) * inverse);
    }
    enter[c] = in <= out * (1 + kOverlap) ? in : INFINITY;
  }
}

// The test of Möller and Trumbore, for either side of the triangle.
static void meet_triangle(Cast* cast, const Mesh* mesh, int index) {
  const int* v = mesh->triangles[index].v;
  const Vec3 corner = mesh->vertices[v[0]], from = sub(cast->origin, corner);
  const Vec3 first = sub(mesh->vertices[v[1]], corner), second = sub(mesh->vertices[v[2]], corner);
  const Vec3 p = cross(cast->direction, second), q = cross(from, first);
  const double area = dot(first, p);
  if (area == 0) return;
  const double inverse = 1 / area, a = dot(from, p) * inverse,
               b = dot(cast->direction, q) * inverse;
  const double t = dot(second, q) * inverse;
  if (a < -kOverlap || b < -kOverlap || a + b > 1 + kOverlap || t < cast->start || t >= cast->end)
    return;
  cast->end = t;
  cast->hit = index;
}

// Finite, so that a ray in the plane of a box's face gives no NaN.
static double invert(double x) {
  return 1 / (fabs(x) > 1e-100 ? x : 1e-100);
}

typedef struct {
  Child child;
  double enter;
} Visit;

int ray_first_hit(const RayTarget* target, Vec3 origin, Vec3 direction, double start) {
  const Vec3 inverse = vec3(invert(direction.x), invert(direction.y), invert(direction.z));
  Cast cast = {origin, direction, inverse, start, INFINITY, -1};
  Visit stack[WIDTH * MOST_DEPTH];
  stack[0] = (Visit){target->root, start};
  for (int size = 1; size > 0;) {
    const Visit visit = stack[--size];
    if (visit.enter >= cast.end) continue;
    for (int i = 0; i < visit.child.count; i++)
      meet_triangle(&cast, &target->mesh, target->order[visit.child.first + i].triangle);
    if (visit.child.count != INNER) continue;

    // The children that the ray enters go on the stack, with the nearest on top.
    const Node* node = target->nodes.items[visit.child.first];
    double enter[WIDTH];
    enter_boxes(&cast, node, enter);
    const int base = size;
    for (int c = 0; c < WIDTH; c++) {
      if (enter[c] == INFINITY) continue;
      int slot = size++;
      for (; slot > base && stack[slot - 1].enter < enter[c]; slot--) stack[slot] = stack[slot - 1];
      stack[slot] = (Visit){node->children[c], enter[c]};
    }
  }
  return cast.hit;
}

static int count_crossings(const RayTarget* target, Child child, const Cast* cast) {
  const Mesh* mesh = &target->mesh;
  int winding = 0;
  for (int i = 0; i < child.count; i++) {
    Cast own = *cast;
    meet_triangle(&own, mesh, target->order[child.first + i].triangle);
    if (own.hit < 0) continue;
    winding +=
        dot(triangle_cross(mesh->vertices, mesh->triangles[own.hit]), cast->direction) > 0 ? 1 : -1;
  }
  if (child.count != INNER) return winding;
  const Node* node = target->nodes.items[child.first];
  double enter[WIDTH];
  enter_boxes(cast, node, enter);
  for (int c = 0; c < WIDTH; c++)
    if (enter[c] < INFINITY) winding += count_crossings(target, node->children[c], cast);
  return winding;
}

int ray_winding(const RayTarget* target, Vec3 origin, Vec3 direction) {
  const Vec3 inverse = vec3(invert(direction.x), invert(direction.y), invert(direction.z));
  return count_crossings(target, target->root,
                         &(Cast){origin, direction, inverse, 0, INFINITY, -1});
}

static bool is_near(const RayTarget* target, Child child, Vec3 p, double reach) {
  const Vec3* at = target->mesh.vertices;
  for (int i = 0; i < child.count; i++) {
    const Triangle t = target->mesh.triangles[target->order[child.first + i].triangle];
    const Vec3 weights = triangle_nearest(at[t.v[0]], at[t.v[1]], at[t.v[2]], p);
    if (distance2(triangle_point(at, t, weights), p) < square(reach)) return true;
  }
  for (int c = 0; c < WIDTH && child.count == INNER; c++) {
    const Node* node = target->nodes.items[child.first];
    const Box box = {{node->bounds[0][0][c], node->bounds[0][1][c], node->bounds[0][2][c]},
                     {node->bounds[1][0][c], node->bounds[1][1][c], node->bounds[1][2][c]}};
    if (box_distance2(box, p) < square(reach) && is_near(target, node->children[c], p, reach))
      return true;
  }
  return false;
}

bool ray_target_is_near(const RayTarget* target, Vec3 p, double reach) {
  return is_near(target, target->root, p, reach);
}
