// Light shapes: which primitives are found, and that they are seated as such.
#include "solver/light/primitive_fit.h"
#include "solver/one_view.h"

static Estimate estimate_light(Sandbox* box, Frames* seen, const Estimate* previous) {
  SolverOptions options = kSolverOptions;
  options.is_light = true;
  options.previous = previous;
  Solver* solver;
  assert_succeeds(box,
                  solver_run(box->arena, observe_frames(box, seen), options, &solver, &box->error));
  const Estimate estimate = solver_estimate(solver, box->arena);
  for (int b = 0; b < estimate.object_count; b++) {
    assert_int_equal(estimate.bodies[b].fault, FAULT_NONE);
    assert_true(estimate.bodies[b].is_light);
  }
  return estimate;
}

static Frames* observe_with_meshes(Sandbox* box, TrueObject* objects, int count) {
  Frames* seen = observe(box->arena, objects, count);
  for (int b = 0; b < count; b++) {
    seen->objects[b].mesh = objects[b].solid.surface;
    seen->objects[b].pose = objects[b].pose;
    seen->objects[b].hulls = objects[b].solid.hulls;
    seen->objects[b].hull_count = objects[b].solid.hull_count;
  }
  clouds_build(box->arena, arena_child(box->arena), seen);
  return seen;
}

static Primitive placed_primitive(const EstimatedBody* body, PrimitiveKind kind) {
  assert_int_equal(body->hull_count, 1);
  Primitive placed = body->hulls->primitive ? *body->hulls->primitive : (Primitive){0};
  assert_int_equal(placed.kind, kind);
  placed.frame = compose(body->pose, placed.frame);
  return placed;
}

static void test_each_kind_is_found_in_a_rough_hull(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  const Vec3 sizes[PRIMITIVE_KINDS] = {
      {0}, {0.02, 0.05, 0.03}, {0.04, 0.04, 0.015}, {0.03, 0.03, 0}, {0.02, 0.02, 0.04}};
  Random random = {1};
  for (int i = 0; i < 12; i++) {
    const PrimitiveKind kind = PRIMITIVE_BOX + i % 4;
    const Primitive truth = {kind, random_pose(&random), sizes[kind]};
    Vec3 points[200];
    for (int k = 0; k < 200; k++)
      points[k] = add_scaled(primitive_farthest(&truth, random_direction(&random)),
                             random_direction(&random), 0.3e-3);
    Hull rough, found;
    assert_true(hull_build(arena, points, 200, &rough));
    assert_true(primitive_fit(arena, &rough, 1.5e-3, &found));
    assert_int_equal(found.primitive->kind, kind);
    for (int k = 0; k < 200; k++)
      assert_near(primitive_height(found.primitive, points[k], NULL), 0, 1.5e-3);
  }
}

static void test_a_wedge_is_no_primitive_however_thin(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  const double heights[] = {0.03, 0.003};
  for (int i = 0; i < 2; i++) {
    const Vec3 corners[] = {{0, 0, 0},      {0.1, 0, 0},        {0, 0.05, 0},
                            {0.1, 0.05, 0}, {0, 0, heights[i]}, {0, 0.05, heights[i]}};
    Hull wedge, found;
    assert_true(hull_build(arena, corners, 6, &wedge));
    assert_false(primitive_fit(arena, &wedge, 1.5e-3, &found));
  }
}

// Were they made after seating, their faces would miss the clearance by the error of the fit.
static void test_primitives_are_seated_as_such(void** state) {
  Sandbox* box = *state;
  TrueObject objects[] = {put(solid_box(box->arena, vec3(0.14, 0.1, 0.04)), 0, 0, 0),
                          put(solid_can(box->arena, 0.03, 0.08), 0.02, 0, 0.04)};
  Frames* seen = observe(box->arena, objects, 2);
  clouds_build(box->arena, arena_child(box->arena), seen);
  const Estimate estimate = estimate_light(box, seen, NULL);
  const Primitive lower = placed_primitive(&estimate.bodies[0], PRIMITIVE_BOX),
                  upper = placed_primitive(&estimate.bodies[1], PRIMITIVE_CYLINDER);
  assert_near(upper.half_size.x, 0.03, 1.5e-3);
  assert_near(upper.half_size.z, 0.04, 1.5e-3);
  assert_near(primitive_farthest(&lower, vec3(0, 0, -1)).z / estimate.clearance, 1, 0.5);
  assert_true(estimate.contact_count >= 6);
  for (const Contact* at = estimate.contacts; at < estimate.contacts + estimate.contact_count;
       at++) {
    if (is_scenery(&estimate, at->body[0])) continue;
    assert_near(primitive_height(&lower, at->point[0], NULL), 0, 5e-6);
    assert_near(primitive_height(&lower, at->point[1], NULL) / estimate.clearance, 1, 0.5);
  }
}

static void test_each_part_of_a_bracket_is_a_box(void** state) {
  Sandbox* box = *state;
  TrueObject bracket = put(solid_bracket(box->arena, vec3(0.12, 0.1, 0.04), 0.03), -0.06, -0.05, 0);
  const EstimatedBody* body =
      estimate_light(box, observe_with_meshes(box, &bracket, 1), NULL).bodies;
  assert_int_equal(body->hull_count, 2);
  for (int h = 0; h < 2; h++)
    assert_true(body->hulls[h].primitive && body->hulls[h].primitive->kind == PRIMITIVE_BOX);
}

static void test_a_bowl_stays_open_and_keeps_its_mass(void** state) {
  Sandbox* box = *state;
  TrueObject bowl = put(solid_vessel(box->arena, 0.04, 0.08, 0.05), 0, 0, 0);
  Frames* seen = observe(box->arena, &bowl, 1);
  const Estimate full = estimate_from(box, seen), light = estimate_light(box, seen, &full);
  const EstimatedBody *was = full.bodies, *now = light.bodies;
  assert_true(now->hull_count < was->hull_count);
  for (int h = 0; h < now->hull_count; h++)
    assert_true(now->hulls[h].primitive || now->hulls[h].vertex_count <= 33);
  for (int k = -1; k <= 1; k++) assert_false(is_solid(now, vec3(0.025 * k, 0, 0.02)));
  assert_true(now->fit < was->fit + 1e-3);
  assert_near(now->mass.mass / was->mass.mass, 1, 0.06);
  assert_vec_near(transform(now->pose, now->mass.center), transform(was->pose, was->mass.center),
                  1.5e-3);

  // A shape that is light already is not made lighter again.
  const Estimate again = estimate_light(box, seen, &light);
  assert_int_equal(again.bodies->hull_count, now->hull_count);
  assert_near(again.bodies->mass.mass / now->mass.mass, 1, 0.06);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_each_kind_is_found_in_a_rough_hull),
      SANDBOXED(test_a_wedge_is_no_primitive_however_thin),
      SANDBOXED(test_primitives_are_seated_as_such),
      SANDBOXED(test_each_part_of_a_bracket_is_a_box),
      SANDBOXED(test_a_bowl_stays_open_and_keeps_its_mass),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
