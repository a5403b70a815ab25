// Objects without a mesh, placed by hand and seen once.
#include "examples/render.h"
#include "examples/solids.h"
#include "geometry/union.h"
#include "harness/sandbox.h"
#include "harness/shapes.h"
#include "scene/clouds.h"
#include "solver/completion/bridges.h"
#include "solver/observe.h"
#include "solver/options.h"
#include "solver/solver.h"

// No camera sees how thick a far wall is. A square back would be off by twice this.
static const double kWallDoubt = 0.012;

static TrueObject put(Solid solid, double x, double y, double z) {
  return (TrueObject){.name = "thing", .solid = solid, .pose = {mat_identity(), {x, y, z}}};
}

// From the side of -y, and 40° above the table.
static Camera kinect(void) {
  const Vec3 back = {0, -cos(radians(40)), sin(radians(40))}, right = {1, 0, 0};
  return (Camera){
      .width = 320,
      .height = 320,
      .fx = 525,
      .fy = 525,
      .cx = 159.5,
      .cy = 159.5,
      .pose = {{right, cross(right, back), neg(back)}, add_scaled(vec3(0, 0, 0.05), back, 0.75)}};
}

// As with structured light, outlines are fat and ragged, and grazed faces give no reading.
static View look_at(Arena* arena, const ExampleTruth* truth) {
  View view = {.camera = kinect()};
  const int width = view.camera.width, size = width * view.camera.height;
  const Hit* hits = render_hits(arena, truth, &view.camera);
  view.depth = NEW(arena, float, size);
  view.label = NEW(arena, int16_t, size);
  Random random = {1};
  for (int i = 0; i < size; i++) {
    Hit hit = hits[i];
    for (int k = 0; k < 4; k++) {
      const int near = i + random_below(&random, 3) - 1 + width * (random_below(&random, 3) - 1);
      if (near >= 0 && near < size && hits[near].depth < hit.depth - 0.015) hit = hits[near];
    }
    const bool is_read = dot(hit.normal, view.camera.pose.linear.z) < -0.2;
    view.depth[i] = is_read ? (float)(hit.depth + random_uniform(&random, -1e-3, 1e-3)) : 0;
    view.label[i] =
        (int16_t)(is_read && hit.object != HIT_BACKGROUND ? hit.object : LABEL_BACKGROUND);
  }
  return view;
}

static Frames* observe(Arena* arena, TrueObject* objects, int count) {
  const ExampleTruth truth = {objects, count, .support = {{0, 0, 1}, 0}};
  const View view = look_at(arena, &truth);
  Frames* seen = NEW(arena, Frames, 1);
  *seen = (Frames){COPY(arena, View, &view, 1),
                   1,
                   NEW(arena, ObservedObject, count),
                   count,
                   .has_world = true,
                   .has_support = true,
                   .support = truth.support,
                   .support_friction = 0.8};
  for (int b = 0; b < count; b++)
    seen->objects[b] =
        (ObservedObject){.name = objects[b].name, .pose = affine_identity(), .friction = 0.8};
  return seen;
}

static const EstimatedBody* complete(Sandbox* box, Frames* seen) {
  Solver* solver;
  clouds_build(box->arena, arena_child(box->arena), seen);
  assert_succeeds(
      box, solver_run(box->arena, observe_frames(box, seen), kSolverOptions, &solver, &box->error));
  const Estimate estimate = solver_estimate(solver, box->arena);
  for (int b = 0; b < estimate.object_count; b++)
    assert_int_equal(estimate.bodies[b].fault, FAULT_NONE);
  return estimate.bodies;
}

static bool is_solid(const EstimatedBody* body, Vec3 p) {
  return union_contains(body->hulls, body->hull_count, -1, transform(affine_inverse(body->pose), p),
                        0);
}

static double reach_along(const EstimatedBody* body, Vec3 direction) {
  double reach = -INFINITY;
  for (const Hull* hull = body->hulls; hull < body->hulls + body->hull_count; hull++) {
    for (int i = 0; i < hull->vertex_count; i++)
      reach = greater(reach, dot(transform(body->pose, hull->vertices[i]), direction));
  }
  return reach;
}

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
  View* view = seen->views;
  for (int i = 0; i < view->camera.width * view->camera.height; i++)
    view->label[i] = (int16_t)imin(view->label[i], 0);
  seen->object_count = 1;
  const EstimatedBody* body = complete(box, seen);
  assert_round_behind(body, 0.04, kWallDoubt);
  assert_near(reach_along(body, vec3(1, 0, 0)), 0.065, 5e-3);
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
