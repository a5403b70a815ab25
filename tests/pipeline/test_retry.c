// When retries go on and when they end. The linker replaces the solver by a list of estimates.
#include "harness/blocks.h"
#include "harness/sandbox.h"
#include "pipeline/island_runs.h"
#include "pipeline/retry.h"

enum { RETRIES = 3 };

// NOLINTBEGIN(misc-use-internal-linkage): the linker must see them.
bool next_estimate(Solver* solver, const bool* moved, Error* error) __asm__("__wrap_solver_reseat");
Estimate listed_estimate(const Solver* solver, Arena* arena) __asm__("__wrap_solver_estimate");
// NOLINTEND(misc-use-internal-linkage)

static const Vec3 kBrick = {0.1, 0.06, 0.04};

static Blocks* const* listed;

bool next_estimate(Solver* solver, const bool* moved, Error* error) {
  (void)solver, (void)moved, (void)error;
  listed++;
  return true;
}

Estimate listed_estimate(const Solver* solver, Arena* arena) {
  (void)solver, (void)arena;
  return (*listed)->estimate;
}

static int attempts_on(Sandbox* box, Blocks* const estimates[RETRIES + 1], Trial* best) {
  const TrialOptions options = {
      .profile = contact_profile_mujoco(false), .tilt = radians(2), .threads = 2};
  int attempts = 0;
  listed = estimates;
  assert_succeeds(box, check_and_retry(box->arena, NULL, RETRIES, options, &(Stopwatch){0}, best,
                                       &attempts, &box->error));
  return attempts;
}

static Blocks* resting_brick(Sandbox* box) {
  Blocks* blocks = blocks_create(box->arena);
  blocks_stack(blocks, "brick", kBrick, ON_SUPPORT);
  return blocks;
}

static Blocks* falling_brick(Sandbox* box) {
  Blocks* blocks = blocks_create(box->arena);
  blocks_add(blocks, "brick", kBrick, vec3(0, 0, kBrick.z));
  return blocks;
}

// A plank whose ends overlap two pillars by `overlap`, with more bricks in a row beside those.
static Blocks* bridge(Sandbox* box, double overlap, int bricks) {
  Blocks* blocks = blocks_create(box->arena);
  for (int side = -1; side <= 1; side += 2)
    blocks_add(blocks, side < 0 ? "left" : "right", kBrick, vec3(side * (0.15 - overlap), 0, 0.02));
  blocks_add(blocks, "plank", vec3(0.2, 0.04, 0.01), vec3(0, 0, 0.045));
  for (int b = 0; b < bricks; b++) {
    blocks_add(blocks, arena_format(box->arena, "brick%d", b), vec3(0.04, 0.03, 0.02),
               vec3(0.15, 0.049 + 0.034 * b, 0.01));
  }
  return blocks;
}

static void test_a_body_that_moves_gets_every_retry(void** state) {
  Blocks *falls = falling_brick(*state), *rests = resting_brick(*state);
  Trial best;
  assert_int_equal(attempts_on(*state, (Blocks*[]){falls, falls, falls, rests}, &best), 4);
  assert_true(best.at_rest);
  assert_int_equal(attempts_on(*state, (Blocks*[]){falls, rests, falls, falls}, &best), 2);
  assert_true(best.at_rest);
}

static void test_a_body_that_is_twice_out_of_balance_ends_the_retries(void** state) {
  Blocks* falls = falling_brick(*state);
  falls->estimate.bodies[0].fault = FAULT_UNBALANCED;
  Trial best;
  assert_int_equal(attempts_on(*state, (Blocks*[]){falls, falls, falls, falls}, &best), 2);
  assert_false(best.at_rest);
  assert_string_equal(best.objects[0].status, "unbalanced");
}

static void test_only_a_large_island_is_left_after_a_retry_that_gains_nothing(void** state) {
  for (int bricks = 5; bricks <= 6; bricks++) {
    Blocks *narrow = bridge(*state, 0.5e-3, bricks), *wide = bridge(*state, 5e-3, bricks);
    Trial best;
    const int attempts = attempts_on(*state, (Blocks*[]){narrow, narrow, narrow, wide}, &best);
    assert_true(best.at_rest);
    assert_int_equal(best.islands->island.objects.count, 3 + bricks);
    assert_int_equal(attempts, bricks == 5 ? 4 : 2);
    assert_int_equal(best.warnings.count, bricks == 5 ? 0 : 1);
  }
}

static void test_a_large_island_that_survives_most_nudges_gets_one_retry(void** state) {
  Blocks *falls = bridge(*state, -0.01, 6), *narrow = bridge(*state, 0.5e-3, 6),
         *fair = bridge(*state, 1e-3, 6), *wide = bridge(*state, 5e-3, 6);
  Trial best;
  assert_int_equal(attempts_on(*state, (Blocks*[]){falls, narrow, wide, wide}, &best), 3);
  assert_int_equal(best.collapses, 0);
  assert_int_equal(attempts_on(*state, (Blocks*[]){falls, fair, wide, wide}, &best), 2);
  assert_int_in_range(best.collapses, 2, 3);
  assert_contains(best.warnings.items[0], "\"plank\" rests, but collapses after");
}

static void test_a_pinched_body_fails_and_has_nothing_that_lifts_it(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = resting_brick(box);
  blocks_stack(blocks, "top", scale(kBrick, 0.8), 0);
  Outcome outcomes[] = {OUTCOME_MOVED, OUTCOME_MOVED};
  const Trial trial = {.estimate = &blocks->estimate, .outcomes = outcomes};
  bool is_pinched[2];
  assert_false(choose_pinched(&trial, is_pinched));
  for (int c = 4; c < 8; c++) blocks->estimate.contacts[c].normal = normalize(vec3(1, 0, 0.2));
  assert_true(choose_pinched(&trial, is_pinched));
  assert_true(!is_pinched[0] && is_pinched[1]);
  outcomes[1] = OUTCOME_FRAGILE;
  assert_false(choose_pinched(&trial, is_pinched));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_body_that_moves_gets_every_retry),
      SANDBOXED(test_a_body_that_is_twice_out_of_balance_ends_the_retries),
      SANDBOXED(test_only_a_large_island_is_left_after_a_retry_that_gains_nothing),
      SANDBOXED(test_a_large_island_that_survives_most_nudges_gets_one_retry),
      SANDBOXED(test_a_pinched_body_fails_and_has_nothing_that_lifts_it)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
