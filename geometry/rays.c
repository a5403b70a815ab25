// Embree would cast these rays too, but its scheduler, TBB, changes the host's thread limit, leaves
// a thread running, and aborts the process if that thread cannot start.
#include "geometry/rays.h"

#include "core/kernel.h"
#include "geometry/box_tree.h"

// A triangle is this much larger, in barycentric coordinates, so that no ray slips between two.
static const double kOverlap = 1e-9;

struct RayTarget {
  Mesh mesh;
  BoxTree tree;
};

RayTarget* ray_target_create(Arena* arena, const Mesh* mesh) {
  const RayTarget target = {
      *mesh, box_tree_build(arena, mesh->vertices, mesh->triangles, mesh->triangle_count)};
  return COPY(arena, RayTarget, &target, 1);
}

// A ray as the boxes see it. It starts at 0, and each box is larger by what rounding may take.
typedef struct {
  LaneVec origins[2];  // for the low sides and for the high
  LaneVec inverse;
} RayProbe;

// Finite, so that a ray in the plane of a box's face gives no NaN.
static inline double invert(double x) {
  return 1 / (fabs(x) > 1e-20 ? x : 1e-20);
}

LANE_FUNCTION RayProbe ray_probe(const BoxTree* tree, Vec3 origin, Vec3 direction) {
  const Vec3 p = sub(origin, tree->origin),
             slack = scale(vec3(1, 1, 1),
                           kFloatSlack * (fabs(p.x) + fabs(p.y) + fabs(p.z) + tree->size));
  return (RayProbe){
      {lanes_of_vec(add(p, slack)), lanes_of_vec(sub(p, slack))},
      lanes_of_vec(vec3(invert(direction.x), invert(direction.y), invert(direction.z)))};
}

// Where the ray enters each child's box; infinite if it misses.
LANE_FUNCTION Lanes enter_boxes(const BoxNode* node, const RayProbe* ray) {
  const LaneVec low = lanes_sub(node->bounds[0], ray->origins[0]),
                high = lanes_sub(node->bounds[1], ray->origins[1]), rate = ray->inverse;
  const LaneVec a = {low.x * rate.x, low.y * rate.y, low.z * rate.z},
                b = {high.x * rate.x, high.y * rate.y, high.z * rate.z};
  const Lanes in = lanes_greater(lanes_greater(lanes_lesser(a.x, b.x), lanes_lesser(a.y, b.y)),
                                 lanes_greater(lanes_lesser(a.z, b.z), (Lanes){0})),
              out = lanes_lesser(lanes_lesser(lanes_greater(a.x, b.x), lanes_greater(a.y, b.y)),
                                 lanes_greater(a.z, b.z));
  return lanes_select((in <= out) & (low.x <= high.x), lanes_greater(in, (Lanes){0}),
                      lanes_of(INFINITY));
}

// The test of Möller and Trumbore, for either side of the triangle. Returns how far along the line
// it is met, or else minus infinity.
LANE_FUNCTION double meet_triangle(const Mesh* mesh, int index, Vec3 origin, Vec3 direction) {
  const int* v = mesh->triangles[index].v;
  const Vec3 corner = mesh->vertices[v[0]], from = sub(origin, corner);
  const Vec3 first = sub(mesh->vertices[v[1]], corner), second = sub(mesh->vertices[v[2]], corner);
  const Vec3 p = cross(direction, second), q = cross(from, first);
  const double area = dot(first, p);
  if (area == 0) return -INFINITY;
  const double inverse = 1 / area, a = dot(from, p) * inverse, b = dot(direction, q) * inverse;
  return lesser(lesser(a, b), 1 - a - b) >= -kOverlap ? dot(second, q) * inverse : -INFINITY;
}

VECTOR_KERNEL int ray_first_hit(const RayTarget* target, Vec3 origin, Vec3 direction,
                                double start) {
  const RayProbe ray = ray_probe(&target->tree, add_scaled(origin, direction, start), direction);
  double end = INFINITY;
  int hit = -1, child = 0;
  BoxWalk walk;
  walk.depth = 0;
  do {
    if (child >= 0) {
      const BoxNode* node = &target->tree.nodes[child];
      walk_enter(&walk, node, enter_boxes(node, &ray));
      continue;
    }
    const double t = meet_triangle(&target->mesh, ~child, origin, direction);
    if (!(t >= start && t < end)) continue;
    end = t;
    hit = ~child;
  } while (walk_next(&walk, (float)(end - start), &child));
  return hit;
}

VECTOR_KERNEL int ray_winding(const RayTarget* target, Vec3 origin, Vec3 direction) {
  const RayProbe ray = ray_probe(&target->tree, origin, direction);
  const Mesh* mesh = &target->mesh;
  int winding = 0, child = 0;
  BoxWalk walk;
  walk.depth = 0;
  do {
    if (child >= 0) {
      const BoxNode* node = &target->tree.nodes[child];
      walk_enter(&walk, node, enter_boxes(node, &ray));
    } else if (meet_triangle(mesh, ~child, origin, direction) >= 0) {
      winding +=
          dot(triangle_cross(mesh->vertices, mesh->triangles[~child]), direction) > 0 ? 1 : -1;
    }
  } while (walk_next(&walk, INFINITY, &child));
  return winding;
}

VECTOR_KERNEL bool ray_target_is_near(const RayTarget* target, Vec3 p, double reach) {
  const PointProbe probe = point_probe(&target->tree, p);
  const Vec3* at = target->mesh.vertices;
  int child = 0;
  BoxWalk walk;
  walk.depth = 0;
  do {
    if (child >= 0) {
      const BoxNode* node = &target->tree.nodes[child];
      walk_enter(&walk, node, node_distances2(node, &probe));
      continue;
    }
    const Triangle t = target->mesh.triangles[~child];
    const Vec3 weights = triangle_nearest(at[t.v[0]], at[t.v[1]], at[t.v[2]], p);
    if (distance2(triangle_point(at, t, weights), p) < square(reach)) return true;
  } while (walk_next(&walk, (float)square(reach), &child));
  return false;
}
