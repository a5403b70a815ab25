#include "harness/blocks.h"
#include "harness/sandbox.h"
#include "pipeline/trial.h"

static const Vec3 kBrick = {0.1, 0.06, 0.04};

static Trial try_blocks(Sandbox* box, const Blocks* blocks) {
  Trial trial;
  Stopwatch watch = {0};
  assert_succeeds(box, trial_run(box->arena, &blocks->observation, &blocks->estimate,
                                 (TrialOptions){.threads = 1}, &watch, &trial, &box->error));
  return trial;
}

static Blocks* one_brick(Sandbox* box) {
  Blocks* blocks = blocks_create(box->arena);
  blocks_stack(blocks, "brick", kBrick, ON_SUPPORT);
  return blocks;
}

static void test_a_stack_on_a_static_body_rests(void** state) {
  Blocks* blocks = one_brick(*state);
  blocks->observation.objects[0].is_static = true;
  blocks_stack(blocks, "top", scale(kBrick, 0.6),
               blocks_stack(blocks, "mid", scale(kBrick, 0.8), 0));
  Trial trial = try_blocks(*state, blocks);
  assert_true(trial.at_rest);
  assert_string_equal(trial.objects[0].status, "static");
  for (int b = 1; b < 3; b++) {
    assert_string_equal(trial.objects[b].status, "rests");
    assert_null(trial.objects[b].reason);
    assert_int_equal(trial.objects[b].rests_on.count, 1);
    assert_string_equal(trial.objects[b].rests_on.items[0], trial.objects[b - 1].name);
  }
}

static void test_the_model_starts_in_its_settled_state(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = blocks_create(box->arena);
  blocks_add(blocks, "brick", kBrick, vec3(0, 0, kBrick.z / 2 + 4e-4));
  Trial trial = try_blocks(box, blocks);
  assert_true(trial.at_rest);
  assert_near(trial.model.model->qpos0[2], kBrick.z / 2, 1e-5);
  assert_near(trial.objects[0].pose.offset.z, trial.model.model->qpos0[2], 1e-8);
  assert_true(trial.objects[0].settling > 4e-4 && trial.objects[0].drift < 1e-5);
}

static void test_the_check_is_brief_only_if_a_retry_is_certain(void** state) {
  Sandbox* box = *state;
  TrialOptions options = {.threads = 1, .may_retry = true};
  Stopwatch watch = {0};
  for (int lifted = 0; lifted < 2; lifted++) {
    Blocks* blocks = blocks_create(box->arena);
    blocks_add(blocks, "brick", kBrick, vec3(0, 0, kBrick.z / 2 + lifted * 4e-4));
    Trial trial;
    assert_succeeds(box, trial_run(box->arena, &blocks->observation, &blocks->estimate, options,
                                   &watch, &trial, &box->error));
    assert_true(trial.is_brief == lifted && trial.moved_count == lifted);
    assert_succeeds(box, trial_complete(box->arena, options, &watch, &trial, &box->error));
    assert_true(!trial.is_brief && trial.at_rest && trial.moved_count == lifted);
    assert_true(trial.worst_forecast == try_blocks(box, blocks).worst_forecast);
  }
}

static void test_a_body_that_falls_is_named_and_written_as_estimated(void** state) {
  Blocks* blocks = one_brick(*state);
  Trial sound = try_blocks(*state, blocks);
  blocks_add(blocks, "balloon", kBrick, vec3(0.2, 0, 0.3));
  Trial trial = try_blocks(*state, blocks);
  assert_false(trial.at_rest);
  assert_true(trial.moved[1] && !trial.moved[0]);
  assert_string_equal(trial.objects[0].status, "untested");
  assert_null(trial.objects[0].reason);
  assert_string_equal(trial.objects[1].status, "moves");
  assert_near(trial.model.model->qpos0[7 + 2], 0.3, 1e-9);
  assert_true(trial_is_better(&sound, &trial) && !trial_is_better(&trial, &sound));
}

static void test_a_short_fall_into_a_stable_place_is_no_rest(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = blocks_create(box->arena);
  blocks_add(blocks, "brick", kBrick, vec3(0, 0, kBrick.z / 2 + 2e-3));
  assert_string_equal(try_blocks(box, blocks).objects[0].status, "moves");
}

static void test_a_fault_fails_a_body_that_stays_still(void** state) {
  Blocks* blocks = one_brick(*state);
  blocks->estimate.bodies[0].fault = FAULT_MISFIT;
  Trial trial = try_blocks(*state, blocks);
  assert_false(trial.at_rest || trial.moved[0]);
  assert_string_equal(trial.objects[0].status, "misfit");
}

static void test_a_wedged_body_overlaps(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = blocks_create(box->arena);
  blocks_add(blocks, "brick", kBrick, vec3(0, 0, kBrick.z / 2 - 6e-4));
  blocks_add(blocks, "lid", scale(kBrick, 2), vec3(0, 0, 2 * kBrick.z - 12e-4));
  blocks->observation.objects[1].is_static = true;
  Trial trial = try_blocks(box, blocks);
  assert_string_equal(trial.objects[0].status, "overlaps");
  assert_contains(trial.objects[0].reason, "0.6 mm deep");
}

static void test_a_slope_holds_only_with_friction(void** state) {
  Blocks* blocks = one_brick(*state);
  blocks_move(blocks, (Affine){rotation_from_vector(vec3(0, radians(25), 0)), {0, 0, 0}});
  assert_true(try_blocks(*state, blocks).at_rest);
  blocks->estimate.bodies[blocks->estimate.object_count].friction =
      blocks->observation.objects[0].friction = 0.3;
  assert_contains(try_blocks(*state, blocks).objects[0].reason, "it moves");
}

static void test_a_body_that_rests_without_margin_calls_for_a_retry(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = one_brick(box);
  blocks_stack(blocks, "domino", vec3(0.02, 0.04, 0.2), 0);
  Trial trials[2];
  for (int k = 0; k < 2; k++) {  // it tips at 5.7°
    TrialOptions options = {.threads = 2, .tilt = radians(k ? 7 : 4)};
    assert_succeeds(box, trial_run(box->arena, &blocks->observation, &blocks->estimate, options,
                                   &(Stopwatch){0}, &trials[k], &box->error));
    assert_true(trials[k].at_rest && !trials[k].shaky[0] && trials[k].shaky[1] == k);
    assert_true(trials[k].moved[1] == k && trials[k].moved_count == k);
  }
  assert_true(trial_is_better(&trials[0], &trials[1]) && !trial_is_better(&trials[1], &trials[0]));
}

// Along its diagonal, MuJoCo's default pyramid has 0.71 of the friction of the cone.
static void test_a_body_that_needs_the_elliptic_cone_has_no_margin(void** state) {
  Sandbox* box = *state;
  int shaky = 0;
  for (int degrees = 0; degrees < 90; degrees += 15) {
    Blocks* blocks = one_brick(box);
    const Vec3 axis = vec3(cos(radians(degrees)), sin(radians(degrees)), 0);
    blocks_move(blocks, (Affine){rotation_from_vector(scale(axis, radians(23))), {0, 0, 0}});
    blocks->estimate.bodies[blocks->estimate.object_count].friction =
        blocks->observation.objects[0].friction = 0.5;
    Trial trial;
    assert_succeeds(box,
                    trial_run(box->arena, &blocks->observation, &blocks->estimate,
                              (TrialOptions){.tilt = 1e-3}, &(Stopwatch){0}, &trial, &box->error));
    assert_true(trial.at_rest);
    shaky += trial.shaky_count;
  }
  assert_true(shaky > 0 && shaky < 6);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_stack_on_a_static_body_rests),
      SANDBOXED(test_the_model_starts_in_its_settled_state),
      SANDBOXED(test_the_check_is_brief_only_if_a_retry_is_certain),
      SANDBOXED(test_a_body_that_falls_is_named_and_written_as_estimated),
      SANDBOXED(test_a_short_fall_into_a_stable_place_is_no_rest),
      SANDBOXED(test_a_fault_fails_a_body_that_stays_still),
      SANDBOXED(test_a_wedged_body_overlaps),
      SANDBOXED(test_a_body_that_needs_the_elliptic_cone_has_no_margin),
      SANDBOXED(test_a_body_that_rests_without_margin_calls_for_a_retry),
      SANDBOXED(test_a_slope_holds_only_with_friction)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
