#include "harness/blocks.h"
#include "harness/sandbox.h"
#include "mjcf_export/contact_hull.h"
#include "mjcf_export/contact_profile.h"

static const Vec3 kSize = {0.1, 0.06, 0.04};

// A box with a vertex that stands `proud` of an edge, and another of a face.
static ContactHull bumpy_box(Arena* arena, double proud) {
  Hull box = box_hull(arena, kSize), bumpy;
  Vec3 points[10] = {[8] = {0.01, 0.03 + proud / 2, 0.02 + proud / 2}, {0.01, 0, -0.02 - proud}};
  for (int i = 0; i < 8; i++) points[i] = box.vertices[i];
  assert_true(hull_build(arena, points, 10, &bumpy));
  assert_int_equal(bumpy.vertex_count, 10);
  ContactHull result;
  assert_true(
      contact_hull_build(arena, &bumpy, contact_profile_mujoco(false).hull_turn, 0.12e-3, &result));
  return result;
}

static void test_redundant_vertices_go_and_real_ones_stay(void** state) {
  Sandbox* box = *state;
  assert_int_equal(bumpy_box(box->arena, 1e-6).hull.vertex_count, 8);
  assert_int_equal(bumpy_box(box->arena, 1e-4).hull.vertex_count, 10);
}

static void test_the_frame_is_generic_and_puts_the_hull_back(void** state) {
  Sandbox* box = *state;
  Hull centred = box_hull(box->arena, kSize);
  Hull hull = hull_transform(box->arena, &centred, (Affine){mat_identity(), {1, 2, 3}});
  ContactHull result;
  assert_true(contact_hull_build(box->arena, &hull, contact_profile_mujoco(false).hull_turn,
                                 0.12e-3, &result));
  assert_int_equal(result.hull.vertex_count, 8);
  for (int f = 0; f < result.hull.face_count; f++)
    assert_true(fabs(result.hull.planes[f].normal.z) < cos(radians(20)));
  for (int i = 0; i < 8; i++) {
    Vec3 back = sub(transform(result.frame, result.hull.vertices[i]), vec3(1, 2, 3));
    assert_true(distance(vec3(fabs(back.x), fabs(back.y), fabs(back.z)), scale(kSize, 0.5)) <
                1e-12);
  }
}

static void test_a_sliver_is_thickened_a_little(void** state) {
  Sandbox* box = *state;
  Hull sliver = box_hull(box->arena, vec3(0.02, 0.01, 1e-9));
  assert_true(fabs(hull_thickness(&sliver) - 1e-9) < 1e-12);
  ContactHull result;
  assert_true(contact_hull_build(box->arena, &sliver, contact_profile_mujoco(false).hull_turn,
                                 0.12e-3, &result));
  assert_true(hull_thickness(&result.hull) > 1e-5 && hull_thickness(&result.hull) < 1e-4);
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOXED(test_redundant_vertices_go_and_real_ones_stay),
                                     SANDBOXED(test_the_frame_is_generic_and_puts_the_hull_back),
                                     SANDBOXED(test_a_sliver_is_thickened_a_little)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
