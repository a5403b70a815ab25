#include "scene_import/formats/mesh_shapes.h"

#include "scene_import/limits.h"

// A third of a second of cutting polygons, beyond the share that each corner brings with it.
enum { MOST_EFFORT = 50000000, EFFORT_PER_CORNER = 200 };

bool check_triangle_count(uint64_t count, Error* error) {
  if (count <= MAX_TRIANGLES) return true;
  return FAIL(error, ERROR_INPUT, "has %llu triangles, over the limit of %d; simplify it",
              (unsigned long long)count, MAX_TRIANGLES);
}

bool check_part_count(uint64_t count, Error* error) {
  if (count <= MAX_MESH_PARTS) return true;
  return FAIL(error, ERROR_INPUT,
              "has over %d nodes, groups or shapes; join them in a mesh editor, or export the "
              "object alone",
              MAX_MESH_PARTS);
}

bool refuse_index(const MeshScene* scene) {
  return FAIL(scene->error, ERROR_INPUT,
              "a face names a vertex that is not there, so it is damaged; export it again");
}

Material material_of_color(Vec3 color) {
  const bool is_grey = color.x == color.y && color.y == color.z;
  return (Material){.has_color = !is_grey || (color.x != 1 && fabs(color.x - 0.6) > 1e-6),
                    .color = color};
}

// ---- Nodes

MeshNode* mesh_node_add(MeshScene* scene, MeshNode* parent) {
  if (!check_part_count((uint64_t)++scene->node_count, scene->error)) return NULL;
  MeshNode* node = NEW(scene->arena, MeshNode, 1);
  node->pose = affine_identity();
  if (parent) PUSH(scene->arena, parent->children, node);
  return node;
}

static bool is_finite(Affine pose) {
  const Mat3 m = pose.linear;
  return isfinite(norm2(m.x) + norm2(m.y) + norm2(m.z) + norm2(pose.offset));
}

// `group` is 0 unless the node's parent is one.
static bool place(MeshScene* scene, const MeshNode* node, Affine pose, int group, int depth) {
  if (depth > MAX_NODE_DEPTH) {
    return FAIL(scene->error, ERROR_INPUT,
                "has a node that holds itself, or nodes nested over %d deep; export it again",
                MAX_NODE_DEPTH);
  }
  const int visit = ++scene->visit_count;
  if (!check_part_count((uint64_t)visit, scene->error)) return false;
  pose = compose(pose, node->pose);
  if (node->shape) {
    if (!is_finite(pose)) {
      return FAIL(scene->error, ERROR_INPUT,
                  "a node's transform is no finite matrix, translation, rotation or scale; apply "
                  "the transforms in a mesh editor");
    }
    scene->triangle_count += node->shape->declared;
    PUSH(scene->arena, scene->instances,
         (Instance){node->shape, node->material, pose, group ? group : visit});
  }
  for (int i = 0; i < node->children.count; i++) {
    if (!place(scene, node->children.items[i], pose, node->is_group ? visit : 0, depth + 1))
      return false;
  }
  return true;
}

bool mesh_scene_place(MeshScene* scene, const MeshNode* root) {
  const Affine to_metres = {mat_scale(mat_identity(), scene->unit), {0, 0, 0}};
  return place(scene, root, to_metres, 0, 0) &&
         check_triangle_count(scene->triangle_count, scene->error);
}

static Vec3 position_of(const Corner* corner) {
  return vec3(corner->position[0], corner->position[1], corner->position[2]);
}

Mat3 instance_corners(const Instance* instance, int triangle) {
  const Corner* corners = instance->shape->corners + 3 * (size_t)triangle;
  return (Mat3){transform(instance->pose, position_of(corners)),
                transform(instance->pose, position_of(corners + 1)),
                transform(instance->pose, position_of(corners + 2))};
}

// ---- Polygons

// Whether colours run to 1, 255 or 65535 often shows only in their values.
static void add_triangle(Shape* shape, Corner a, Corner b, Corner c) {
  Corner* corners = shape->corners + 3 * (size_t)shape->triangle_count++;
  corners[0] = a, corners[1] = b, corners[2] = c;
  for (int i = 0; shape->has_colors && i < 9; i++) {
    const float value = corners[i / 3].color[i % 3];
    shape->color_range = fmaxf(shape->color_range, value > 256  ? 65535.0F
                                                   : value >= 2 ? 255.0F
                                                                : 1);
  }
}

// A polygon in its plane, counter-clockwise, as a ring from which corners are taken.
typedef struct {
  Vec3 point;
  int before, after;
} RingCorner;

static double turn_at(Vec3 a, Vec3 b, Vec3 c) {
  return (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x);
}

// An ear is a convex corner whose triangle holds no other. A polygon that is joined to a hole by a
// cut repeats the ends of the cut.
static bool is_ear(const RingCorner* ring, int tip, uint64_t* effort) {
  const Vec3 a = ring[ring[tip].before].point, b = ring[tip].point, c = ring[ring[tip].after].point;
  ++*effort;
  if (turn_at(a, b, c) <= 0) return false;
  for (int i = ring[ring[tip].after].after; i != ring[tip].before; i = ring[i].after, ++*effort) {
    const Vec3 p = ring[i].point;
    if (turn_at(a, b, p) >= 0 && turn_at(b, c, p) >= 0 && turn_at(c, a, p) >= 0 &&
        distance2(p, a) > 0 && distance2(p, b) > 0 && distance2(p, c) > 0)
      return false;
  }
  return true;
}

// Cuts off one ear after the other. A polygon that crosses itself may have none, and then loses
// any corner.
static bool clip_ears(MeshScene* scene, Shape* shape, const Corner* corners, RingCorner* ring,
                      int count) {
  const uint64_t most = MOST_EFFORT + EFFORT_PER_CORNER * (uint64_t)shape->triangle_count;
  for (int tip = 1, tried = 0; count >= 3; tip = ring[tip].after) {
    if (scene->triangulation_effort > most) {
      return FAIL(scene->error, ERROR_INPUT,
                  "has concave faces with thousands of corners; export it with triangles alone");
    }
    if (tried++ < count && !is_ear(ring, tip, &scene->triangulation_effort)) continue;
    const int before = ring[tip].before, after = ring[tip].after;
    add_triangle(shape, corners[before], corners[tip], corners[after]);
    ring[before].after = after;
    ring[after].before = before;
    count--;
    tried = 0;
  }
  return true;
}

// Along the normal of the side from which the corners run counter-clockwise.
static Vec3 polygon_normal(const Corner* corners, int count) {
  const Vec3 first = position_of(corners);
  Vec3 sum = {0};
  for (int i = 2; i < count; i++) {
    sum = add(
        sum, cross(sub(position_of(corners + i - 1), first), sub(position_of(corners + i), first)));
  }
  return normalize(sum);
}

// Whether the triangles around the first corner all face one way, as those of a convex polygon do.
static bool is_fan(const Corner* corners, int count, Vec3 normal) {
  const Vec3 first = position_of(corners);
  for (int i = 2; i < count; i++) {
    const Vec3 a = sub(position_of(corners + i - 1), first),
               b = sub(position_of(corners + i), first);
    if (dot(cross(a, b), normal) < 0) return false;
  }
  return true;
}

static bool add_concave(MeshScene* scene, Shape* shape, const Corner* corners, int count,
                        Vec3 normal) {
  const Arena mark = *scene->arena;
  const Mat3 plane = frame_around(normal);
  RingCorner* ring = NEW(scene->arena, RingCorner, count);
  for (int i = 0; i < count; i++) {
    const Vec3 point = mat_apply_transposed(plane, position_of(corners + i));
    ring[i] = (RingCorner){point, (i + count - 1) % count, (i + 1) % count};
  }
  const bool is_cut = clip_ears(scene, shape, corners, ring, count);
  arena_rewind(scene->arena, mark);
  return is_cut;
}

bool shape_add_polygon(MeshScene* scene, Shape* shape, const Corner* corners, int count) {
  if (count < 3) return true;
  if ((uint64_t)shape->triangle_count + (uint64_t)count - 2 > shape->declared)
    return FAIL_DAMAGED(scene->error, "mesh", "it holds more faces than it says");
  for (int i = 0; i < count; i++) {
    if (isfinite(norm2(position_of(corners + i)))) continue;
    return FAIL(scene->error, ERROR_INPUT,
                "a vertex is NaN or infinite; remove it in a mesh editor");
  }
  if (!shape->corners) shape->corners = NEW(scene->arena, Corner, 3 * shape->declared);
  if (count > 3) {
    const Vec3 normal = polygon_normal(corners, count);
    if (!is_fan(corners, count, normal)) return add_concave(scene, shape, corners, count, normal);
  }
  for (int i = 2; i < count; i++) add_triangle(shape, corners[0], corners[i - 1], corners[i]);
  return true;
}

bool shape_add_from_strip(MeshScene* scene, Shape* shape, const Corner* corners, uint64_t index) {
  const Corner turned[] = {corners[1], corners[0], corners[2]};
  return shape_add_polygon(scene, shape, index % 2 ? turned : corners, 3);
}
