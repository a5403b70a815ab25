// What the tests of the mesh formats share.
#ifndef ATREST_TESTS_SCENE_IMPORT_MESH_CHECKS_H_
#define ATREST_TESTS_SCENE_IMPORT_MESH_CHECKS_H_

#include "core/text.h"
#include "geometry/mesh_samples.h"
#include "scene_import/formats/mesh_file.h"
#include "scene_import/formats/mesh_scene.h"
#include "scene_import/shot.h"

typedef struct {
  Mesh mesh;
  ColorSamples colors;
} ColoredMesh;

static inline bool try_mesh(Sandbox* box, const char* path, ColoredMesh* read) {
  *read = (ColoredMesh){0};
  return mesh_read_colored(NULL, box->arena, box->arena, path, 1, &read->mesh, &read->colors,
                           &box->error);
}

static inline ColoredMesh mesh_of(Sandbox* box, const char* path) {
  ColoredMesh read;
  assert_succeeds(box, try_mesh(box, path, &read));
  return read;
}

static inline void assert_mesh_refused(Sandbox* box, const char* path, const char* part) {
  assert_refused(box, try_mesh(box, path, &(ColoredMesh){0}), part);
}

/// The sum of its triangles' areas along their normals.
static inline Vec3 vector_area(const Mesh* mesh) {
  Vec3 sum = {0};
  for (int t = 0; t < mesh->triangle_count; t++)
    sum = add_scaled(sum, triangle_cross(mesh->vertices, mesh->triangles[t]), 0.5);
  return sum;
}

/// Asserts that the mesh fills the rectangle from `low` to `high` once, and faces +z.
static inline void assert_rectangle(Mesh mesh, Vec3 low, Vec3 high) {
  const Box box = box_around(mesh.vertices, mesh.vertex_count);
  const double area = (high.x - low.x) * (high.y - low.y);
  assert_at(box.low, low, 1e-5);
  assert_at(box.high, high, 1e-5);
  assert_near(mesh_area(&mesh), area, 1e-4);
  assert_near(vector_area(&mesh).z, area, 1e-4);
}

static inline void assert_unit_square(Mesh mesh) {
  assert_rectangle(mesh, vec3(0, 0, 0), vec3(1, 1, 0));
}

static inline void assert_one_color(ColorSamples colors, Vec3 rgb) {
  assert_true(colors.count > 0);
  for (const uint8_t* c = colors.rgb; c < colors.rgb + 3 * colors.count; c += 3)
    assert_at(vec3(c[0], c[1], c[2]), rgb, 1);
}

/// A picture whose upper half is red, and whose lower half is blue.
static inline void write_flag(Sandbox* box, const char* path) {
  write_png(box, with_folders(box, path), (PngLayout){1, 2, PNG_COLOR_TYPE_RGB, 8, false},
            (uint16_t[]){255, 0, 0, 0, 0, 255});
}

/// Asserts that the unit square shows that picture upright.
static inline void assert_flag(ColorSamples colors) {
  assert_true(colors.count > 0);
  for (int i = 0; i < colors.count; i++) {
    if (fabs(colors.points[i].y - 0.5) > 1e-3)
      assert_int_equal(colors.rgb[3 * i + (colors.points[i].y > 0.5 ? 0 : 2)], 255);
  }
}

/// `text` with `new_part` in place of the first `old_part`, which must be there.
static inline const char* edited(Sandbox* box, const char* text, const char* old_part,
                                 const char* new_part) {
  const char* at = strstr(text, old_part);
  assert_contains(text, old_part);
  return at ? arena_format(box->arena, "%.*s%s%s", (int)(at - text), text, new_part,
                           at + strlen(old_part))
            : text;
}

static inline const char* repeated(Sandbox* box, const char* part, int count) {
  Text text = {.arena = box->arena};
  for (int i = 0; i < count; i++) text_add(&text, part);
  return text.data;
}

/// Each path ends in a semicolon.
static inline const char* companions_of(Sandbox* box, const char* path, bool with_materials) {
  Paths files = {0};
  const char* text = "";
  mesh_companions(NULL, box->arena, path, with_materials, &files);
  for (int i = 0; i < files.count; i++)
    text = arena_format(box->arena, "%s%s;", text, files.items[i]);
  return text;
}

#endif  // ATREST_TESTS_SCENE_IMPORT_MESH_CHECKS_H_
