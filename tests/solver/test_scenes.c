// Whole runs on generated scenes, held against their truth.
#include <jansson.h>

#include "geometry/union.h"
#include "harness/example.h"
#include "harness/shapes.h"
#include "pipeline/island_runs.h"
#include "solver/observe.h"
#include "solver/options.h"
#include "solver/solver.h"
#include "validation/settle.h"

static Solver* solve(Sandbox* box, Method method, Observation* observation) {
  SolverOptions options = kSolverOptions;
  options.method = method;
  Solver* solver;
  *observation = *observe_example(box);
  assert_succeeds(box, solver_run(box->arena, observation, options, &solver, &box->error));
  return solver;
}

// The first attempt alone, with no retry.
static Trial fit_by(Sandbox* box, Method method) {
  Observation* observation = NEW(box->arena, Observation, 1);
  Estimate* estimate = NEW(box->arena, Estimate, 1);
  *estimate = solver_estimate(solve(box, method, observation), box->arena);
  Trial trial;
  assert_succeeds(
      box, trial_run(box->arena, estimate, (TrialOptions){.profile = contact_profile_mujoco(false)},
                     &(Stopwatch){0}, &trial, &box->error));
  return trial;
}

static Trial fit(Sandbox* box) {
  return fit_by(box, METHOD_SEAT);
}

// The mean distance from the true surface, hidden sides included, to the estimated one.
static double shape_error(const TrueObject* truth, const EstimatedBody* body) {
  const Mesh* mesh = &truth->solid.surface;
  const Affine to_body = compose(affine_inverse(body->pose), truth->pose);
  double sum = 0, area = 0;
  for (int t = 0; t < mesh->triangle_count; t++) {
    Vec3 p =
        transform(to_body, triangle_point(mesh->vertices, mesh->triangles[t], vec3(0.3, 0.3, 0.4)));
    SurfacePoint found;
    union_nearest(body->hulls, body->hull_count, p, NULL, 0, 1, &found);
    area += norm(triangle_cross(mesh->vertices, mesh->triangles[t]));
    sum += norm(triangle_cross(mesh->vertices, mesh->triangles[t])) * found.distance;
  }
  return sum / area;
}

static Trial assert_rests_as_seen(Sandbox* box, ExampleTruth truth) {
  Trial trial = fit(box);
  assert_true(trial.at_rest);
  double error = 0;
  for (int b = 0; b < truth.object_count; b++) {
    const EstimatedBody* body = &trial.estimate->bodies[b];
    error += shape_error(&truth.objects[b], body) / truth.object_count;
    assert_true(body->fit < 1.2e-3 && body->residual < 2e-3);
  }
  assert_true(error < 1.5e-3);

  // The settled model hardly moves under a tilt.
  CompiledModel compiled;
  TestedModel tested;
  ValidateOptions limits = validate_default_options();
  limits.drift_limit = 0.3e-3;
  assert_succeeds(
      box, export_compile(box->arena, &trial.model, contact_profile_mujoco(false), &compiled,
                          &box->error) &&
               tested_model_create(box->arena, compiled.model, limits, &tested, &box->error));
  SettlePlan plan = settle_plan(&tested, 0.3);
  plan.tilt = radians(2);
  const Failures* failed = settle_under(box->arena, &tested, plan, CONDITION_TILTED);
  for (int b = 0; b < tested.body_count; b++) assert_null(failed[b].first);
  return trial;
}

static double relative_shape_error(Sandbox* box, double size) {
  ExampleTruth truth;
  const ExampleOptions options = {.kind = "table", .seed = 1, .scale = size};
  assert_succeeds(box, example_generate(box->arena, options, "in", &truth, &box->error));
  const Trial trial = fit(box);
  assert_true(trial.at_rest);
  double error = 0;
  for (int b = 0; b < truth.object_count; b++)
    error += shape_error(&truth.objects[b], &trial.estimate->bodies[b]);
  return error / size;
}

static void test_the_error_is_in_proportion_to_the_size_of_the_scene(void** state) {
  const double full_size = relative_shape_error(*state, 1);
  assert_true(relative_shape_error(*state, 0.1) < 1.5 * full_size);
  assert_true(relative_shape_error(*state, 5) < 1.5 * full_size);
}

// Removes the field if `value` is NULL.
static void set_field(int index, const char* key, json_t* value) {
  json_t* manifest = json_load_file(MANIFEST, 0, NULL);
  json_t* object = json_array_get(json_object_get(manifest, "objects"), (size_t)index);
  assert_int_equal(value ? json_object_set_new(object, key, value) : json_object_del(object, key),
                   0);
  assert_int_equal(json_dump_file(manifest, MANIFEST, 0), 0);
  json_decref(manifest);
}

static void test_a_tower_keeps_its_boxes_and_their_densities(void** state) {
  Trial trial = assert_rests_as_seen(*state, write_example(*state, "tower", 0));
  for (int b = 0; b < trial.estimate->object_count; b++) {
    assert_int_equal(trial.estimate->bodies[b].hull_count, 1);
    assert_near(trial.estimate->bodies[b].densities[0], 500, 0);
  }
}

static void test_leaning_planks_with_a_given_mass_and_a_static_box(void** state) {
  ExampleTruth truth = write_example(*state, "lean", 0);
  set_field(0, "static", json_true());
  set_field(1, "mass", json_real(0.25));
  set_field(2, "density", json_real(1200));
  Trial trial = assert_rests_as_seen(*state, truth);
  int freedoms = 0;
  for (int i = 0; i < trial.island_count; i++) freedoms += (int)trial.islands[i].compiled.model->nv;
  assert_int_equal(freedoms, 6 * (truth.object_count - 1));
  assert_near(trial.estimate->bodies[1].mass.mass, 0.25, 1e-9);
  assert_near(trial.estimate->bodies[2].densities[0], 1200, 0);
}

static void test_nested_vessels(void** state) {
  assert_rests_as_seen(*state, write_example(*state, "nest", 0));
}

static void test_a_pile(void** state) {
  assert_rests_as_seen(*state, write_example(*state, "pile", 8));
}

static void test_a_heavy_end_holds_up_an_overhang(void** state) {
  const EstimatedBody* hammer =
      &assert_rests_as_seen(*state, write_example(*state, "overhang", 0)).estimate->bodies[1];
  assert_int_equal(hammer->hull_count, 2);
  assert_true(greater(hammer->densities[0], hammer->densities[1]) >
              1.5 * lesser(hammer->densities[0], hammer->densities[1]));
}

static void test_a_counterweight_gets_denser(void** state) {
  Trial trial = assert_rests_as_seen(*state, write_example(*state, "counterweight", 0));
  assert_true(trial.estimate->bodies[2].densities[0] > 600);
}

static void test_a_plain_plank_gets_a_heavy_end_if_nothing_else_helps(void** state) {
  write_example(*state, "counterweight", 0);
  set_field(1, "density", NULL);
  set_field(2, "density", json_real(30));
  Trial trial = fit(*state);
  assert_true(trial.at_rest);
  assert_int_equal(trial.estimate->bodies[1].hull_count, 2);
}

static void test_sparcs_alone_and_after_seating(void** state) {
  ExampleTruth truth = write_example(*state, "lean", 0);
  for (Method method = METHOD_SPARCS; method <= METHOD_BOTH; method++) {
    Trial trial = fit_by(*state, method);
    assert_true(trial.at_rest && trial.estimate->residual < 1e-4);
    for (int b = 0; b < truth.object_count; b++)
      assert_true(shape_error(&truth.objects[b], &trial.estimate->bodies[b]) < 1.5e-3);
  }
}

// The table holds boxes, a plank, a bottle and a bowl.
static void test_meshes_and_poses_may_be_left_out(void** state) {
  ExampleTruth truth = write_example(*state, "table", 0);
  for (int level = 0; level < 2; level++) {
    for (int b = 0; b < truth.object_count; b++) set_field(b, level ? "mesh" : "pose", NULL);
    Trial trial = fit(*state);
    assert_true(trial.at_rest);
    double error = 0;
    for (int b = 0; b < truth.object_count; b++) {
      const EstimatedBody* body = &trial.estimate->bodies[b];
      error += shape_error(&truth.objects[b], body) / truth.object_count;
      // A box is whole, and a bowl is not filled.
      assert_near(log(body->mass.mass / truth.objects[b].mass.mass), 0, log(2.5));
    }
    assert_true(error < (level ? 3e-3 : 1.5e-3));
  }
}

// Its lowest box shows only its front and a strip of its top.
static void test_a_box_seen_end_on_reaches_under_its_load(void** state) {
  Sandbox* box = *state;
  ExampleTruth truth;
  assert_succeeds(box, example_generate(box->arena, (ExampleOptions){.kind = "tower", .seed = 110},
                                        "in", &truth, &box->error));
  for (int b = 0; b < truth.object_count; b++) {
    set_field(b, "mesh", NULL);
    set_field(b, "pose", NULL);
  }
  Trial trial = fit(box);
  assert_true(trial.at_rest);
  for (int b = 0; b < truth.object_count; b++) {
    assert_int_equal(trial.estimate->bodies[b].hull_count, 1);
    assert_near(log(trial.estimate->bodies[b].mass.mass / truth.objects[b].mass.mass), 0, log(2));
  }
}

static void test_a_fixed_shape_is_only_moved(void** state) {
  write_example(*state, "tower", 2);
  set_field(1, "shape", json_string("fixed"));
  Trial trial = fit(*state);
  assert_true(trial.at_rest);
  const Affine map = trial.estimate->bodies[1].prior_map;
  for (int k = 0; k < 3; k++) assert_vec_near(column(map.linear, k), unit_axis(k), 2e-4);
}

static void test_a_retry_leaves_bystanders_as_they_were(void** state) {
  Sandbox* box = *state;
  write_example(box, "tower", 4);
  Observation observation;
  Solver* solver = solve(box, METHOD_SEAT, &observation);
  const Estimate before = solver_estimate(solver, box->arena);
  assert_succeeds(box, solver_reseat(solver, (bool[]){false, false, false, true}, &box->error));
  const Estimate after = solver_estimate(solver, box->arena);
  for (int b = 0; b < 4; b++) {
    assert_int_equal(after.bodies[b].fault, FAULT_NONE);
    assert_true((distance(before.bodies[b].pose.offset, after.bodies[b].pose.offset) == 0) ==
                (b < 2));
    assert_true((before.bodies[b].fit == after.bodies[b].fit) == (b < 2));
  }
}

static void test_a_floating_object_gets_no_prop(void** state) {
  ExampleTruth truth = write_example(*state, "floating", 0);
  Trial trial = fit(*state);
  const EstimatedBody* bodies = trial.estimate->bodies;
  assert_false(trial.at_rest);
  assert_int_equal(bodies[0].fault, FAULT_NONE);
  assert_true(bodies[1].is_held && !bodies[0].is_held);
  assert_true(shape_error(&truth.objects[1], &bodies[1]) < 2e-3);
}

static void test_a_slippery_slope_is_not_explained_away(void** state) {
  write_example(*state, "slope", 0);
  Trial trial = fit(*state);
  assert_false(trial.at_rest);
  assert_int_equal(trial.estimate->bodies[0].fault, FAULT_UNBALANCED);
  assert_near(trial.estimate->bodies[0].densities[0], 500, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_tower_keeps_its_boxes_and_their_densities),
      SANDBOXED(test_leaning_planks_with_a_given_mass_and_a_static_box),
      SANDBOXED(test_nested_vessels),
      SANDBOXED(test_a_pile),
      SANDBOXED(test_the_error_is_in_proportion_to_the_size_of_the_scene),
      SANDBOXED(test_a_heavy_end_holds_up_an_overhang),
      SANDBOXED(test_a_counterweight_gets_denser),
      SANDBOXED(test_a_plain_plank_gets_a_heavy_end_if_nothing_else_helps),
      SANDBOXED(test_sparcs_alone_and_after_seating),
      SANDBOXED(test_meshes_and_poses_may_be_left_out),
      SANDBOXED(test_a_box_seen_end_on_reaches_under_its_load),
      SANDBOXED(test_a_fixed_shape_is_only_moved),
      SANDBOXED(test_a_retry_leaves_bystanders_as_they_were),
      SANDBOXED(test_a_floating_object_gets_no_prop),
      SANDBOXED(test_a_slippery_slope_is_not_explained_away),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
