#include "bodies.h"
#include "geometry/random.h"
#include "geometry/union.h"
#include "harness/example.h"
#include "harness/shapes.h"
#include "solver/decomposition/decomposition.h"
#include "solver/lathe.h"
#include "solver/observe.h"
#include "solver/start/registration.h"

static const Vec3 kEye = {0.3, 0.2, 0.8};

static Hulls hulls_of(Arena* arena, Mesh mesh, int max_hulls) {
  Surface surface = surface_build(arena, &mesh, affine_identity(), kEye, kUnits);
  return decompose(arena, &surface, max_hulls);
}

static bool is_solid(Hulls hulls, Vec3 p) {
  return union_contains(hulls.items, hulls.count, -1, p, 0);
}

static void test_a_box_gets_one_hull_however_messy(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Hull box = box_hull(arena, vec3(0.1, 0.06, 0.04));
  for (int mess = 0; mess < 4; mess++) {  // clean, inside out, mixed, and without a bottom
    Mesh mesh = {box.vertices, 8, NEW(arena, Triangle, 12), 0};
    for (int f = 0; f < 12; f++) {
      const int* v = box.faces[f].v;
      if (mess == 3 && box.planes[f].normal.z < -0.5) continue;
      mesh.triangles[mesh.triangle_count++] =
          mess == 1 || (mess == 2 && f % 2) ? (Triangle){{v[1], v[0], v[2]}} : box.faces[f];
    }
    Hulls hulls = hulls_of(arena, mesh, 26);
    assert_int_equal(hulls.count, 1);
    assert_int_equal(hulls.items[0].vertex_count, 8);
    assert_near(hull_moments(&hulls.items[0]).volume, 0.1 * 0.06 * 0.04, 1e-6);
  }
}

static void assert_is_a_cup(Hulls hulls, double wall_radius, double floor_height) {
  assert_true(hulls.count <= 26 && is_solid(hulls, vec3(0, 0, floor_height)));
  for (int k = 0; k < 100; k++) {
    Vec3 out = vec3(cos(k), sin(k), 0), up = vec3(0, 0, 0.012 + 0.0006 * k);
    assert_true(is_solid(hulls, add_scaled(up, out, wall_radius)));
    assert_false(is_solid(hulls, add_scaled(up, out, 0.0003 * k)));
  }
}

static void test_a_cup_stays_open_and_has_no_cracks(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  static const double kCup[6][2] = {{0, 0},        {0.04, 0},      {0.04, 0.08},
                                    {0.036, 0.08}, {0.036, 0.005}, {0, 0.005}};
  assert_is_a_cup(hulls_of(arena, lathe(arena, kCup, 6), 26), 0.038, 0.002);
  assert_int_equal(hulls_of(arena, lathe(arena, kCup, 6), 3).count, 3);
}

static void test_a_single_sheet_becomes_a_thin_wall(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  static const double kSheet[3][2] = {{0, 0}, {0.04, 0}, {0.04, 0.08}};
  assert_is_a_cup(hulls_of(arena, lathe(arena, kSheet, 3), 26), 0.04, 0);
}

static void test_a_large_ball_in_several_hulls_is_not_hollow(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  double profile[25][2];
  for (int i = 0; i < 25; i++) {
    profile[i][0] = 0.25 * sin(M_PI * i / 24);
    profile[i][1] = -0.25 * cos(M_PI * i / 24);
  }
  Hulls hulls = hulls_of(arena, lathe(arena, (const double (*)[2])profile, 25), 26);
  assert_true(hulls.count > 2);
  Random random = {1};
  for (int i = 0; i < 1000; i++)
    assert_true(is_solid(hulls, scale(random_direction(&random), 0.00023 * i)));
}

static void test_registration_recovers_from_a_wrong_scale_and_place(void** state) {
  Sandbox* box = *state;
  const TrueObject* truth = &write_example(box, "lean", 0).objects[0];
  Observation observation = *observe_example(box);
  const ObservedObject* object = &observation.objects[0];
  Visibility visibility = visibility_build(box->arena, &observation);
  SeenPoints points =
      seen_points(box->arena, box->arena, &object->cloud, &visibility, affine_identity());
  const Hull solid = hull_transform(box->arena, &truth->solid.hulls[0], truth->pose);
  Hull table = hull_transform(box->arena, observation.scenery->hulls, observation.scenery->pose);
  const double sizes[3] = {1, 0.7, 1.4};
  double errors[3] = {0};
  for (int i = 0; i < 3; i++) {
    Affine pose = {mat_scale(object->pose.linear, sizes[i]),
                   add_scaled(object->pose.offset, vec3(0.02, -0.015, 0.01), i > 0)};
    Surface surface = surface_build(box->arena, &object->mesh, pose,
                                    visibility.views[0].camera.pose.offset, kUnits);
    register_surface(box->arena, &surface, (Target){points, &visibility, {&table, 1, 1}, false});
    for (int k = 0; k < surface.sample_count; k++)
      errors[i] += fabs(hull_height(&solid, surface.samples[k])) / surface.sample_count;
    // What is left is the prior's own error on the hidden sides.
    assert_near(errors[i], errors[0], 0.5e-3);
  }
  assert_true(errors[0] < 0.02 * box_diagonal(solid.box));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_box_gets_one_hull_however_messy),
      SANDBOXED(test_a_cup_stays_open_and_has_no_cracks),
      SANDBOXED(test_a_single_sheet_becomes_a_thin_wall),
      SANDBOXED(test_a_large_ball_in_several_hulls_is_not_hollow),
      SANDBOXED(test_registration_recovers_from_a_wrong_scale_and_place),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
