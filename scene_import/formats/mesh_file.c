#include "scene_import/formats/mesh_file.h"

#include <stdint.h>
#include <string.h>

#include "core/groups.h"
#include "core/random.h"
#include "scene_import/formats/mesh_colors.h"
#include "scene_import/formats/mesh_scene.h"
#include "scene_import/limits.h"

const char* const kMeshExtensions[] = {".obj",  ".stl", ".ply", ".glb",
                                       ".gltf", ".dae", ".off", NULL};

// A piece is not convex if one of this many faces lies deeper in its hull than this share of its
// width.
enum { TESTED_FACES = 200 };
static const double kConvexSlack = 0.02;

// A growing mesh, with a hash table from a position to its vertex.
typedef struct {
  Mesh mesh;
  int* slots;  // a vertex's index plus one; 0 is free
  size_t slot_mask;
} Welder;

static Welder welder_create(Arena* arena, size_t faces, size_t vertices) {
  size_t slots = 1;
  while (slots <= 2 * vertices) slots *= 2;
  Mesh room = {.vertices = NEW(arena, Vec3, vertices), .triangles = NEW(arena, Triangle, faces)};
  return (Welder){room, NEW(arena, int, slots), slots - 1};
}

static uint64_t hash_position(Vec3 p) {
  uint64_t hash = 0;
  for (int axis = 0; axis < 3; axis++) {
    double value = component(p, axis) + 0.0;  // the sum turns -0 into 0
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    hash = random_bits(&(Random){hash ^ bits});
  }
  return hash;
}

static int weld(Welder* welder, Vec3 p) {
  size_t slot = hash_position(p) & welder->slot_mask;
  for (; welder->slots[slot]; slot = (slot + 1) & welder->slot_mask) {
    Vec3 known = welder->mesh.vertices[welder->slots[slot] - 1];
    if (known.x == p.x && known.y == p.y && known.z == p.z) return welder->slots[slot] - 1;
  }
  welder->mesh.vertices[welder->mesh.vertex_count++] = p;
  welder->slots[slot] = welder->mesh.vertex_count;
  return welder->mesh.vertex_count - 1;
}

static void add_triangle(Welder* welder, Mat3 corners) {
  double area2 = norm2(cross(sub(corners.y, corners.x), sub(corners.z, corners.x)));
  if (area2 == 0 || !isfinite(area2)) return;
  Triangle* triangle = &welder->mesh.triangles[welder->mesh.triangle_count++];
  for (int i = 0; i < 3; i++) triangle->v[i] = weld(welder, column(corners, i));
}

static Mesh merge(Arena* arena, const Instance* instances, int count) {
  size_t faces = 0;
  for (int i = 0; i < count; i++) faces += (size_t)instances[i].shape->triangle_count;
  Welder welder = welder_create(arena, faces, 3 * faces);
  for (int i = 0; i < count; i++) {
    bool mirrors = determinant(instances[i].pose.linear) < 0;
    for (int t = 0; t < instances[i].shape->triangle_count; t++) {
      Mat3 corners = instance_corners(&instances[i], t);
      add_triangle(&welder, mirrors ? (Mat3){corners.z, corners.y, corners.x} : corners);
    }
  }
  return welder.mesh;
}

static bool keep(Arena* arena, Mesh welded, Mesh* mesh, Error* error) {
  if (!welded.triangle_count) {
    return FAIL(error, ERROR_INPUT,
                "has no triangles: it is truncated, or a point cloud; export a surface mesh");
  }
  *mesh = welded;
  mesh->vertices = COPY(arena, Vec3, welded.vertices, welded.vertex_count);
  mesh->triangles = COPY(arena, Triangle, welded.triangles, welded.triangle_count);
  return true;
}

bool mesh_read_colored(Inputs* inputs, Arena* arena, Arena* scratch, const char* path, double unit,
                       Mesh* mesh, ColorSamples* colors, Error* error) {
  MeshScene scene;
  if (!mesh_scene_read(inputs, scratch, path, unit, colors != NULL, &scene, error) ||
      !keep(arena, merge(scratch, scene.instances.items, scene.instances.count), mesh, error)) {
    return false;
  }
  if (colors) *colors = scene_colors(arena, scratch, &scene);
  return true;
}

bool mesh_read(Arena* arena, Arena* scratch, const char* path, double unit, Mesh* mesh,
               Error* error) {
  return mesh_read_colored(NULL, arena, scratch, path, unit, mesh, NULL, error);
}

// ---- From memory

static bool copy_arrays(Arena* arena, const MeshArrays* arrays, double unit, Mesh* mesh,
                        Error* error) {
  int vertices = arrays->vertex_count, faces = arrays->triangle_count;
  if (!arrays->triangles || faces <= 0 || vertices <= 0 || vertices > 3 * MAX_TRIANGLES)
    return FAIL(error, ERROR_INPUT, "give triangles, and from 3 to %d vertices", 3 * MAX_TRIANGLES);
  if (!check_triangle_count((uint64_t)faces, error)) return false;
  *mesh = (Mesh){NEW(arena, Vec3, vertices), vertices, NEW(arena, Triangle, faces), faces};
  for (int i = 0; i < vertices; i++) {
    const double* p = arrays->vertices + 3 * (size_t)i;
    mesh->vertices[i] = scale(vec3(p[0], p[1], p[2]), unit);
    if (isfinite(norm2(mesh->vertices[i]))) continue;
    return FAIL(error, ERROR_INPUT, "vertex %d is NaN or infinite; remove it", i);
  }
  for (int i = 0; i < 3 * faces; i++) {
    int index = mesh->triangles[i / 3].v[i % 3] = arrays->triangles[i];
    if (index >= 0 && index < vertices) continue;
    return FAIL(error, ERROR_INPUT, "triangle %d names vertex %d of %d; count vertices from 0",
                i / 3, index, vertices);
  }
  return true;
}

bool mesh_from_arrays(Arena* arena, Arena* scratch, const MeshArrays* arrays, double unit,
                      Mesh* mesh, Error* error) {
  Mesh raw;
  if (!copy_arrays(scratch, arrays, unit, &raw, error)) return false;
  Welder welder = welder_create(scratch, (size_t)raw.triangle_count, (size_t)raw.vertex_count);
  for (int t = 0; t < raw.triangle_count; t++) {
    const int* v = raw.triangles[t].v;
    add_triangle(&welder, (Mat3){raw.vertices[v[0]], raw.vertices[v[1]], raw.vertices[v[2]]});
  }
  return keep(arena, welder.mesh, mesh, error);
}

// ---- Hulls

// Whether the faces of the piece whose lowest vertex is `root` lie on its hull.
static bool is_convex(const Mesh* mesh, int* pieces, int root, const Hull* hull) {
  int stride = 1 + hull->face_count / TESTED_FACES;
  for (int t = 0, tested = 0; t < mesh->triangle_count && tested < 100 * TESTED_FACES;
       t += stride) {
    Triangle face = mesh->triangles[t];
    if (group_of(pieces, face.v[0]) != root) continue;
    tested++;
    Vec3 middle = triangle_point(mesh->vertices, face, vec3(1.0 / 3, 1.0 / 3, 1.0 / 3));
    if (hull_contains(hull, middle, kConvexSlack * box_diagonal(hull->box))) return false;
  }
  return true;
}

static bool add_pieces(Arena* arena, Arena* scratch, const Mesh* mesh, GivenHulls* given,
                       Error* error) {
  int* pieces = groups_create(scratch, mesh->vertex_count);
  Vec3* points = NEW(scratch, Vec3, mesh->vertex_count);
  for (int t = 0; t < mesh->triangle_count; t++) {
    for (int i = 1; i < 3; i++)
      groups_join(pieces, mesh->triangles[t].v[0], mesh->triangles[t].v[i]);
  }
  for (int root = 0; root < mesh->vertex_count; root++) {
    if (group_of(pieces, root) != root) continue;
    if (given->hulls.count + given->flat_count >= MAX_GIVEN_HULLS) {
      return FAIL(error, ERROR_INPUT, "makes more than %d hulls; decompose it more coarsely",
                  MAX_GIVEN_HULLS);
    }
    int count = 0;
    for (int i = root; i < mesh->vertex_count; i++)
      if (group_of(pieces, i) == root) points[count++] = mesh->vertices[i];
    Hull hull;
    if (!hull_build(arena, points, count, &hull)) {
      given->flat_count++;
    } else if (is_convex(mesh, pieces, root, &hull)) {
      PUSH(arena, given->hulls, hull);
    } else {
      return FAIL(error, ERROR_INPUT,
                  "holds a shape that is not convex; save each hull as a shape or a file of its "
                  "own, or give the file as \"mesh\"");
    }
  }
  return true;
}

bool hulls_read(Inputs* inputs, Arena* arena, Arena* scratch, const char* path, double unit,
                GivenHulls* given, Error* error) {
  MeshScene scene;
  if (!mesh_scene_read(inputs, scratch, path, unit, false, &scene, error)) return false;
  const Instance* instances = scene.instances.items;
  given->flat_count += !scene.triangle_count;
  for (int first = 0, end = 1; first < scene.instances.count; first = end++) {
    while (end < scene.instances.count && instances[end].group == instances[first].group) end++;
    Mesh shape = merge(scratch, instances + first, end - first);
    if (!add_pieces(arena, scratch, &shape, given, error)) return false;
  }
  return true;
}

Mesh hulls_mesh(Arena* arena, const Hull* hulls, int count) {
  size_t faces = 0, vertices = 0;
  for (int h = 0; h < count; h++) {
    faces += (size_t)hulls[h].face_count;
    vertices += (size_t)hulls[h].vertex_count;
  }
  Mesh mesh = {.vertices = NEW(arena, Vec3, vertices), .triangles = NEW(arena, Triangle, faces)};
  for (const Hull* hull = hulls; hull < hulls + count; hull++) {
    for (int f = 0; f < hull->face_count; f++, mesh.triangle_count++) {
      for (int i = 0; i < 3; i++)
        mesh.triangles[mesh.triangle_count].v[i] = mesh.vertex_count + hull->faces[f].v[i];
    }
    for (int i = 0; i < hull->vertex_count; i++)
      mesh.vertices[mesh.vertex_count++] = hull->vertices[i];
  }
  return mesh;
}
