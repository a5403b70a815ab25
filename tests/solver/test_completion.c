// Objects without a mesh, placed by hand and seen once.
#include "solver/completion/bridges.h"
#include "solver/one_view.h"

// No camera sees how thick a far wall is.
static const double kWallDoubt = 0.005;

static void assert_round_behind(const EstimatedBody* body, double radius, double tolerance) {
  for (int degrees = 60; degrees <= 180; degrees += 15)
    assert_near(reach_along(body, vec3(cos(radians(degrees)), sin(radians(degrees)), 0)), radius,
                tolerance);
}

static void test_a_can_is_one_round_hull(void** state) {
  Sandbox* box = *state;
  TrueObject can = put(solid_can(box->arena, 0.04, 0.16), 0, 0, 0);
  const EstimatedBody* body = complete(box, observe(box->arena, &can, 1));
  assert_int_equal(body->hull_count, 1);
  assert_round_behind(body, 0.04, 3e-3);
  assert_near(log(body->mass.mass / solid_mass(box->arena, &can.solid).mass), 0, 0.1);
}

static void test_a_bowl_with_a_ragged_rim_is_round_and_open(void** state) {
  Sandbox* box = *state;
  TrueObject bowl = put(solid_vessel(box->arena, 0.04, 0.065, 0.065), 0, 0, 0);
  const EstimatedBody* body = complete(box, observe(box->arena, &bowl, 1));
  assert_round_behind(body, 0.065, kWallDoubt);
  assert_false(is_solid(body, vec3(0, 0.02, 0.04)));
}

static void test_a_handle_does_not_go_round_its_mug(void** state) {
  Sandbox* box = *state;
  const Solid cup = solid_vessel(box->arena, 0.04, 0.04, 0.09),
              lever = solid_box(box->arena, vec3(0.03, 0.012, 0.012));
  TrueObject parts[2] = {put(cup, 0, 0, 0), put(lever, 0.05, 0, 0.02)};
  Frames* seen = observe(box->arena, parts, 2);
  join_labels(seen);
  const EstimatedBody* body = complete(box, seen);
  assert_round_behind(body, 0.04, kWallDoubt);
  assert_near(reach_along(body, vec3(1, 0, 0)), 0.065, 5e-3);
}

static void test_a_deep_cup_is_hollow_down_to_a_floor_that_was_not_seen(void** state) {
  Sandbox* box = *state;
  TrueObject cup = put(solid_vessel(box->arena, 0.035, 0.04, 0.12), 0, 0, 0);
  const EstimatedBody* body = complete(box, observe(box->arena, &cup, 1));
  assert_false(is_solid(body, vec3(0, 0, 0.02)));
  for (int k = 0; k < 9; k++) {
    const int row = k / 3;
    assert_true(is_solid(body, vec3(0.02 * (k % 3 - 1), 0.02 * (row - 1), 0.0015)));
  }
}

static Solid solid_ball(Arena* arena, Vec3 radii) {
  enum { COUNT = 400 };
  Vec3 points[COUNT];
  for (int i = 0; i < COUNT; i++) {
    const double z = 1 - 2.0 * i / (COUNT - 1), angle = i * M_PI * (3 - sqrt(5));
    points[i] = vec3(radii.x * sqrt(1 - z * z) * cos(angle), radii.y * sqrt(1 - z * z) * sin(angle),
                     radii.z * (1 + z));
  }
  Solid solid = solid_box(arena, radii);
  assert_true(hull_build(arena, points, COUNT, solid.hulls));
  solid.surface = (Mesh){solid.hulls->vertices, solid.hulls->vertex_count, solid.hulls->faces,
                         solid.hulls->face_count};
  return solid;
}

static void test_a_ball_and_a_lemon_are_round_behind(void** state) {
  Sandbox* box = *state;
  for (int k = 0; k < 2; k++) {
    const Vec3 radii = {k ? 0.045 : 0.035, 0.035, 0.035};
    TrueObject fruit = put(solid_ball(box->arena, radii), 0, 0, 0);
    const EstimatedBody* body = complete(box, observe(box->arena, &fruit, 1));
    assert_near(reach_along(body, vec3(0, 1, 0)), 0.035, 4e-3);
    assert_near(reach_along(body, normalize(vec3(0, 1, -1))), 0.035 * (1 - M_SQRT1_2), 4e-3);
    assert_near(log(body->mass.mass / solid_mass(box->arena, &fruit.solid).mass), 0, 0.2);
  }
}

// The head hides much of the table beside the handle.
static void test_a_hammer_gets_no_matter_in_its_shadow(void** state) {
  Sandbox* box = *state;
  TrueObject parts[] = {lay(solid_can(box->arena, 0.014, 0.2), -0.1, 0.03),
                        put(solid_box(box->arena, vec3(0.03, 0.12, 0.05)), 0.11, 0.03, 0)};
  Frames* seen = observe(box->arena, parts, 2);
  join_labels(seen);
  const EstimatedBody* body = complete(box, seen);
  assert_true(is_solid(body, vec3(0, 0.035, 0.012)));
  assert_false(is_solid(body, vec3(0, 0.051, 0.004)));
  assert_near(log(body->mass.mass / (solid_mass(box->arena, &parts[0].solid).mass +
                                     solid_mass(box->arena, &parts[1].solid).mass)),
              0, 0.3);
}

// One convex hull would be a cone, which is only a few millimetres off in most places.
static void test_a_slim_bottle_keeps_its_shoulder(void** state) {
  Sandbox* box = *state;
  TrueObject parts[] = {put(solid_can(box->arena, 0.016, 0.08), 0, 0, 0),
                        put(solid_can(box->arena, 0.01, 0.05), 0, 0, 0.08)};
  Frames* seen = observe(box->arena, parts, 2);
  join_labels(seen);
  const EstimatedBody* body = complete(box, seen);
  assert_true(is_solid(body, vec3(0, -0.0135, 0.07)));
  assert_false(is_solid(body, vec3(0, -0.012, 0.095)));
  assert_false(is_solid(body, vec3(0, 0.0135, 0.095)));
}

static void test_a_coin_stays_small_and_round(void** state) {
  Sandbox* box = *state;
  TrueObject coin = put(solid_can(box->arena, 0.012, 0.004), 0, 0, 0);
  const EstimatedBody* body = complete(box, observe(box->arena, &coin, 1));
  assert_round_behind(body, 0.012, 2.5e-3);
  assert_near(reach_along(body, vec3(0, -1, 0)), 0.012, 2.5e-3);
  assert_near(reach_along(body, vec3(0, 0, 1)), 0.004, 1.5e-3);
}

static void test_a_glass_is_as_tall_as_its_mask(void** state) {
  Sandbox* box = *state;
  const Solid glasses[] = {solid_can(box->arena, 0.035, 0.14),
                           solid_box(box->arena, vec3(0.07, 0.05, 0.14))};
  for (int k = 0; k < 2; k++) {
    TrueObject glass = put(glasses[k], 0, 0, 0);
    glass.pose.linear = rotation_from_vector(vec3(0, 0, 0.6));
    Frames* seen = observe(box->arena, &glass, 1);
    erase_depth_above(seen, 0.08);
    const EstimatedBody* body = complete(box, seen);
    assert_near(reach_along(body, vec3(0, 0, 1)), 0.14, 8e-3);
    assert_true(body->confidence.doubts & DOUBT_NO_DEPTH);
  }
}

static void test_a_plank_that_shows_only_its_ends_is_whole(void** state) {
  Sandbox* box = *state;
  TrueObject things[2] = {put(solid_box(box->arena, vec3(0.3, 0.03, 0.02)), 0.01, 0.03, 0),
                          put(solid_box(box->arena, vec3(0.225, 0.04, 0.1)), 0, -0.02, 0)};
  const EstimatedBody* plank = complete(box, observe(box->arena, things, 2));
  assert_near(reach_along(plank, vec3(1, 0, 0)), 0.16, 5e-3);
  assert_near(reach_along(plank, vec3(-1, 0, 0)), 0.14, 5e-3);
  assert_true(is_solid(plank, vec3(0, 0.03, 0.01)) && plank->fit < 1.5e-3);
}

static void test_a_stray_patch_of_mask_is_left_out_but_counts_against_the_fit(void** state) {
  Sandbox* box = *state;
  TrueObject block = put(solid_box(box->arena, vec3(0.04, 0.04, 0.04)), 0.1, 0, 0);
  Frames* seen = observe(box->arena, &block, 1);
  for (int i = 0; i < 20 * 20; i++) seen->views->label[(180 + i / 20) * 320 + 30 + i % 20] = 0;
  const EstimatedBody* body = complete(box, seen);
  assert_near(reach_along(body, vec3(-1, 0, 0)), -0.08, 5e-3);
  assert_true(body->fit > 0.01);
}

// The lid hides the upper half of the post, and only the post's front shows.
static void test_a_lone_face_gets_depth_and_reaches_its_load(void** state) {
  Sandbox* box = *state;
  TrueObject things[2] = {put(solid_box(box->arena, vec3(0.09, 0.06, 0.13)), 0, 0, 0),
                          put(solid_box(box->arena, vec3(0.16, 0.2, 0.02)), 0, 0, 0.13)};
  const EstimatedBody* bodies = complete(box, observe(box->arena, things, 2));
  assert_near(reach_along(&bodies[0], vec3(0, 0, 1)), 0.13, 8e-3);
  assert_true(is_solid(&bodies[0], vec3(0, 0, 0.06)));
  assert_int_equal(bodies[1].hull_count, 1);
}

// Where no depth shows empty space, a disc would explain a flat face as well.
static void test_a_face_amid_missing_depth_keeps_its_outline(void** state) {
  Sandbox* box = *state;
  TrueObject plate = put(solid_box(box->arena, vec3(0.16, 0.05, 0.01)), 0, 0, 0);
  Frames* seen = observe(box->arena, &plate, 1);
  for (int i = 0; i < kinect().width * kinect().height; i++)
    if (seen->views->label[i] < 0) seen->views->depth[i] = 0;
  const EstimatedBody* body = complete(box, seen);
  assert_near(reach_along(body, vec3(0, -1, 0)), 0.025, 0.01);
  assert_near(reach_along(body, vec3(1, 0, 0)), 0.08, 0.01);
}

static Hull cube_at(Arena* arena, double x, double side) {
  return hull_of_box(arena, (Box){{x, 0, 0}, {x + side, side, side}});
}

static void test_loose_hulls_are_joined_or_else_dropped_if_small(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  const Hull apart[] = {cube_at(arena, 0, 0.05), cube_at(arena, 0.06, 0.02)};
  Hulls hulls = {COPY(arena, Hull, apart, 2), 2, 0};
  const Units units = {.noise = 1.5e-3, .detail = 1.5e-3};
  assert_true(hulls_connect(arena, hulls, units, 5e-4));
  assert_true(union_contains(hulls.items, 2, -1, vec3(0.055, 0.01, 0.01), 0));
  assert_false(hulls_connect(arena, hulls, units, 5e-4));

  hulls.items = COPY(arena, Hull, apart, 2);
  assert_true(hulls_drop_loose(arena, &hulls, 5e-4));
  assert_int_equal(hulls.count, 1);
  assert_near(hulls.items->box.high.x, 0.05, 1e-9);

  Hull halves[] = {cube_at(arena, 0, 0.05), cube_at(arena, 0.06, 0.05)};
  assert_false(hulls_drop_loose(arena, &(Hulls){halves, 2, 0}, 5e-4));
}

static void test_a_mask_that_spills_onto_the_carrier_does_not_grow_through_it(void** state) {
  Sandbox* box = *state;
  TrueObject cans[] = {put(solid_can(box->arena, 0.09, 0.08), 0, 0, 0),
                       put(solid_can(box->arena, 0.087, 0.08), 0, 0, 0.08)};
  Frames* seen = observe(box->arena, cans, 2);
  const View* view = seen->views;
  for (int i = 0; i < view->camera.width * view->camera.height; i++) {
    const int row = i / view->camera.width;
    const Vec3 p = camera_unproject(&view->camera, i % view->camera.width, row, view->depth[i]);
    if (view->label[i] == 0 && p.z > 0.063 && p.x > 0) view->label[i] = 1;
  }
  assert_near(reach_along(&complete(box, seen)[1], vec3(0, 0, -1)), -0.07, 0.015);
}

// The mask of `object` takes in every pixel with a reading that is within `pixels` of it.
static void widen_mask(Arena* arena, View* view, int object, int pixels) {
  const int width = view->camera.width, size = width * view->camera.height, side = 2 * pixels + 1;
  const int16_t* given = COPY(arena, int16_t, view->label, size);
  for (int i = 0; i < size; i++) {
    for (int k = 0; given[i] == object && k < side * side; k++) {
      const int near = i + k % side - pixels + width * (k / side - pixels);
      if (near >= 0 && near < size && view->depth[near] > 0) view->label[near] = (int16_t)object;
    }
  }
}

// The post hides part of the bar, and stands 10 mm in front of it.
static void test_a_mask_that_spills_onto_an_occluder_does_not_reach_out_to_it(void** state) {
  Sandbox* box = *state;
  TrueObject things[] = {put(solid_box(box->arena, vec3(0.1, 0.03, 0.03)), 0, 0, 0),
                         put(solid_box(box->arena, vec3(0.06, 0.02, 0.05)), 0.04, -0.035, 0)};
  Frames* seen = observe(box->arena, things, 2);
  widen_mask(box->arena, seen->views, 0, 2);
  const EstimatedBody* bar = complete(box, seen);
  assert_near(reach_along(bar, vec3(0, -1, 0)), 0.015, 5e-3);
  assert_near(reach_along(bar, vec3(0, 0, 1)), 0.03, 5e-3);
}

static void test_a_thin_card_is_not_taken_for_spill_onto_the_table(void** state) {
  Sandbox* box = *state;
  TrueObject card = put(solid_box(box->arena, vec3(0.08, 0.05, 0.002)), 0, 0, 0);
  const EstimatedBody* body = complete(box, observe(box->arena, &card, 1));
  assert_near(reach_along(body, vec3(1, 0, 0)), 0.04, 4e-3);
  assert_near(reach_along(body, vec3(0, -1, 0)), 0.025, 4e-3);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_can_is_one_round_hull),
      SANDBOXED(test_a_bowl_with_a_ragged_rim_is_round_and_open),
      SANDBOXED(test_a_handle_does_not_go_round_its_mug),
      SANDBOXED(test_a_deep_cup_is_hollow_down_to_a_floor_that_was_not_seen),
      SANDBOXED(test_a_ball_and_a_lemon_are_round_behind),
      SANDBOXED(test_a_hammer_gets_no_matter_in_its_shadow),
      SANDBOXED(test_a_slim_bottle_keeps_its_shoulder),
      SANDBOXED(test_a_coin_stays_small_and_round),
      SANDBOXED(test_a_glass_is_as_tall_as_its_mask),
      SANDBOXED(test_a_plank_that_shows_only_its_ends_is_whole),
      SANDBOXED(test_a_stray_patch_of_mask_is_left_out_but_counts_against_the_fit),
      SANDBOXED(test_a_lone_face_gets_depth_and_reaches_its_load),
      SANDBOXED(test_a_face_amid_missing_depth_keeps_its_outline),
      SANDBOXED(test_loose_hulls_are_joined_or_else_dropped_if_small),
      SANDBOXED(test_a_mask_that_spills_onto_the_carrier_does_not_grow_through_it),
      SANDBOXED(test_a_mask_that_spills_onto_an_occluder_does_not_reach_out_to_it),
      SANDBOXED(test_a_thin_card_is_not_taken_for_spill_onto_the_table),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
