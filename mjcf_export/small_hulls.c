// A convex mesh is the union of the pyramids from its middle to its faces. So the faces are halved
// into patches, and each piece is the hull of a patch and the middle.
#include "mjcf_export/small_hulls.h"

#include <stdlib.h>

typedef LIST(ModelGeom) Geoms;

typedef struct {
  Triangle corners;
  double key;  // to sort by
} Face;

typedef struct {
  int first, count;  // faces
} Patch;

static int compare_faces(const void* a, const void* b) {
  const double p = ((const Face*)a)->key, q = ((const Face*)b)->key;
  return (p > q) - (p < q);
}

static void sort_along(Vec3 axis, const Mesh* mesh, Face* faces, int count) {
  for (Face* face = faces; face < faces + count; face++)
    face->key = dot(axis, triangle_point(mesh->vertices, face->corners, vec3(1, 1, 1)));
  qsort(faces, (size_t)count, sizeof *faces, compare_faces);
}

// Writes each of their vertices once, and returns how many there are.
static int gather_vertices(Arena* arena, const Mesh* mesh, const Face* faces, int count,
                           Vec3* points) {
  const Arena mark = *arena;
  bool* is_taken = NEW(arena, bool, mesh->vertex_count);
  int total = 0;
  for (int i = 0; i < 3 * count; i++) {
    const int v = faces[i / 3].corners.v[i % 3];
    if (!is_taken[v]) points[total++] = mesh->vertices[v];
    is_taken[v] = true;
  }
  arena_rewind(arena, mark);
  return total;
}

static void add_pieces(Arena* arena, ModelGeom geom, int most, Geoms* geoms) {
  const Mesh mesh = geom.mesh;
  const Vec3 middle = principal_frame(mesh.vertices, mesh.vertex_count).offset;
  Vec3* points = NEW(arena, Vec3, mesh.vertex_count + 1);
  Face* faces = NEW(arena, Face, mesh.triangle_count);
  for (int f = 0; f < mesh.triangle_count; f++) faces[f].corners = mesh.triangles[f];
  LIST(Patch) patches = {0};
  PUSH(arena, patches, (Patch){0, mesh.triangle_count});
  while (patches.count) {
    const Patch patch = patches.items[--patches.count];
    const int count = gather_vertices(arena, &mesh, faces + patch.first, patch.count, points);
    if (count >= most) {
      const int half = patch.count / 2;
      sort_along(principal_frame(points, count).linear.x, &mesh, faces + patch.first, patch.count);
      PUSH(arena, patches, (Patch){patch.first + half, patch.count - half});
      PUSH(arena, patches, (Patch){patch.first, half});
      continue;
    }
    points[count] = middle;
    Hull piece;
    if (!hull_build(arena, points, count + 1, &piece)) continue;  // it has no volume
    geom.mesh = (Mesh){piece.vertices, piece.vertex_count, piece.faces, piece.face_count};
    PUSH(arena, *geoms, geom);
  }
}

Model with_small_hulls(Arena* arena, const Model* model, int most) {
  Model result = *model;
  result.bodies = COPY(arena, ModelBody, model->bodies, model->body_count);
  for (ModelBody* body = result.bodies; body < result.bodies + result.body_count; body++) {
    Geoms geoms = {0};
    for (const ModelGeom* geom = body->geoms; geom < body->geoms + body->geom_count; geom++) {
      if (geom->is_foot) continue;
      if (geom->mesh.vertex_count > most) {
        add_pieces(arena, *geom, most, &geoms);
      } else {
        PUSH(arena, geoms, *geom);
      }
    }
    body->geoms = geoms.items;
    body->geom_count = geoms.count;
  }
  return result;
}
