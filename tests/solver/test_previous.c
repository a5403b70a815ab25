// Starting from an earlier Estimate.
#include "harness/shapes.h"
#include "solver/observe.h"
#include "solver/options.h"
#include "solver/solver.h"

static Estimate solve(Sandbox* box, const Observation* seen, Method method,
                      const Estimate* previous, const bool* frozen) {
  SolverOptions options = kSolverOptions;
  options.method = method;
  options.previous = previous;
  options.frozen = frozen;
  Solver* solver;
  assert_succeeds(box, solver_run(box->arena, seen, options, &solver, &box->error));
  const Estimate estimate = solver_estimate(solver, box->arena);
  for (int b = 0; b < estimate.object_count; b++)
    assert_int_equal(estimate.bodies[b].fault, FAULT_NONE);
  return estimate;
}

static void assert_same_shape(const EstimatedBody* a, const EstimatedBody* b, double tolerance) {
  assert_int_equal(a->hull_count, b->hull_count);
  assert_vec_near(transform(a->pose, a->mass.center), transform(b->pose, b->mass.center),
                  tolerance);
  assert_near(log(a->mass.mass / a->densities[0]), log(b->mass.mass / b->densities[0]),
              50 * tolerance);
  const Vec3 corner = {0.02, 0.02, 0.02};
  assert_vec_near(transform(compose(a->pose, a->prior_map), corner),
                  transform(compose(b->pose, b->prior_map), corner), tolerance);
}

static void assert_same_body(const EstimatedBody* a, const EstimatedBody* b) {
  assert_same_shape(a, b, 1e-11);
  for (int h = 0; h < a->hull_count; h++) assert_near(a->densities[h], b->densities[h], 0);
}

// The counterweight is denser than the prior, and the plank would tip if it were reset.
static void test_frozen_bodies_keep_their_shapes_and_densities(void** state) {
  Sandbox* box = *state;
  write_example(box, "counterweight", 0);
  const Observation* seen = observe_example(box);
  const Estimate first = solve(box, seen, METHOD_SEAT, NULL, NULL);
  assert_true(first.bodies[2].densities[0] > 600);
  const Estimate second = solve(box, seen, METHOD_SEAT, &first, (bool[]){true, true, true});
  for (int b = 0; b < 3; b++) assert_same_body(&first.bodies[b], &second.bodies[b]);
}

static void test_a_retry_keeps_the_densities_of_bystanders(void** state) {
  Sandbox* box = *state;
  write_example(box, "counterweight", 0);
  Solver* solver;
  assert_succeeds(
      box, solver_run(box->arena, observe_example(box), kSolverOptions, &solver, &box->error));
  const Estimate before = solver_estimate(solver, box->arena);
  assert_succeeds(box, solver_reseat(solver, (bool[]){true, false, false}, &box->error));
  const Estimate after = solver_estimate(solver, box->arena);
  assert_same_body(&before.bodies[2], &after.bodies[2]);
  assert_true(after.bodies[0].margin.tilt > 0 && after.bodies[0].margin.friction > 0);
  assert_near(after.bodies[2].margin.tilt, 0, 0);
}

static void test_objects_are_matched_by_name_and_the_others_start_afresh(void** state) {
  Sandbox* box = *state;
  write_example(box, "tower", 3);
  Observation* seen = observe_example(box);
  const Estimate first = solve(box, seen, METHOD_SEAT, NULL, NULL);
  Estimate earlier = first;
  earlier.bodies = (EstimatedBody[]){first.bodies[1], first.bodies[0]};
  earlier.object_count = earlier.body_count = 2;
  seen->objects[1].mesh = (Mesh){0};  // so that only the Estimate can give its hidden sides
  for (Method method = METHOD_SEAT; method <= METHOD_SPARCS; method++) {
    const Estimate second = solve(box, seen, method, &earlier, (bool[]){true, false, true});
    assert_same_body(&first.bodies[0], &second.bodies[0]);
    for (int b = 1; b < 3; b++) assert_same_shape(&first.bodies[b], &second.bodies[b], 1e-3);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_frozen_bodies_keep_their_shapes_and_densities),
      SANDBOXED(test_a_retry_keeps_the_densities_of_bystanders),
      SANDBOXED(test_objects_are_matched_by_name_and_the_others_start_afresh),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
