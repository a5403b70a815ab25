#include "geometry/enclosed.h"
#include "harness/shapes.h"

typedef enum { OUTWARD, INWARD, MIXED } Winding;

// Adds a box whose triangles share no vertices, as in an STL file.
static void add_box(Arena* arena, Mesh* mesh, Vec3 size, Vec3 center, Winding winding) {
  enum { ROOM = 4 * 12 };
  if (!mesh->vertices) *mesh = (Mesh){NEW(arena, Vec3, 3 * ROOM), 0, NEW(arena, Triangle, ROOM), 0};
  const Hull box = box_at(arena, size, center);
  for (int f = 0; f < box.face_count; f++) {
    const int first = mesh->vertex_count, turn = winding == INWARD || (winding == MIXED && f % 3);
    for (int k = 0; k < 3; k++)
      mesh->vertices[mesh->vertex_count++] = box.vertices[box.faces[f].v[k]];
    mesh->triangles[mesh->triangle_count++] = (Triangle){{first + turn, first + !turn, first + 2}};
  }
}

static Moments box_moments(Arena* arena, Vec3 size, Vec3 center) {
  const Hull box = box_at(arena, size, center);
  return hull_moments(&box);
}

static void assert_moments(Moments found, Moments expected, double tolerance) {
  assert_near(found.volume, expected.volume, tolerance);
  assert_vec_near(found.first, expected.first, tolerance);
  for (int k = 0; k < 3; k++)
    assert_vec_near(column(found.second, k), column(expected.second, k), tolerance);
}

static const Vec3 kCube = {1, 1, 1}, kOrigin = {0, 0, 0};

static void test_any_winding_gives_the_exact_moments(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  const Vec3 size = {1, 2, 3}, center = {4, -1, 2};
  for (Winding winding = OUTWARD; winding <= MIXED; winding++) {
    Mesh mesh = {0};
    add_box(arena, &mesh, size, center, winding);
    assert_moments(enclosed_moments(arena, &mesh, true), box_moments(arena, size, center), 1e-10);
  }
}

static void test_an_open_mesh_or_a_doubled_sheet_encloses_nothing(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Mesh mesh = {0};
  add_box(arena, &mesh, kCube, kOrigin, OUTWARD);
  mesh.triangle_count--;
  assert_true(enclosed_moments(arena, &mesh, true).volume == 0);
  mesh.triangles[1] = (Triangle){{1, 0, 2}};
  mesh.triangle_count = 2;
  assert_true(enclosed_moments(arena, &mesh, true).volume == 0);
}

static void test_shells_that_cross_or_touch_count_once(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  for (int k = 0; k < 4; k++) {
    const double shift = k % 2 ? 1 : 0.4;
    Mesh mesh = {0};
    add_box(arena, &mesh, kCube, kOrigin, k == 3 ? INWARD : OUTWARD);
    add_box(arena, &mesh, kCube, vec3(shift, 0, 0), k >= 2 ? INWARD : OUTWARD);
    assert_moments(enclosed_moments(arena, &mesh, true),
                   box_moments(arena, vec3(1 + shift, 1, 1), vec3(shift / 2, 0, 0)), 0.005);
  }
}

static void test_an_inner_shell_is_a_cavity_only_if_it_faces_inward(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Mesh hollow = {0}, nested = {0};
  add_box(arena, &hollow, kCube, kOrigin, OUTWARD);
  add_box(arena, &hollow, scale(kCube, 0.9), kOrigin, INWARD);
  assert_near(enclosed_moments(arena, &hollow, true).volume, 1 - 0.729, 1e-10);
  assert_near(enclosed_moments(arena, &hollow, false).volume, 1, 1e-10);
  add_box(arena, &nested, kCube, kOrigin, OUTWARD);
  add_box(arena, &nested, scale(kCube, 0.9), kOrigin, OUTWARD);
  assert_near(enclosed_moments(arena, &nested, true).volume, 1, 0.005);
}

static void test_parts_can_be_made_to_add_up_to_another_solid(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Moments parts[2] = {box_moments(arena, kCube, kOrigin), box_moments(arena, kCube, vec3(1, 0, 0))};
  Random random = {1};
  const Affine pose = random_pose(&random);
  const Hull box = box_at(arena, vec3(2, 0.5, 0.4), kOrigin),
             posed = hull_transform(arena, &box, pose);
  assert_moments(moments_transform(hull_moments(&box), pose), hull_moments(&posed), 1e-12);
  moments_match(parts, 2, hull_moments(&posed));
  assert_moments(moments_add(parts[0], parts[1], 1), hull_moments(&posed), 1e-9);
  assert_near(parts[0].volume, parts[1].volume, 1e-12);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_any_winding_gives_the_exact_moments),
      SANDBOXED(test_an_open_mesh_or_a_doubled_sheet_encloses_nothing),
      SANDBOXED(test_shells_that_cross_or_touch_count_once),
      SANDBOXED(test_an_inner_shell_is_a_cavity_only_if_it_faces_inward),
      SANDBOXED(test_parts_can_be_made_to_add_up_to_another_solid),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
