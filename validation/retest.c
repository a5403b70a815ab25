#include "validation/retest.h"

#include "validation/diagnosis.h"
#include "validation/isolated.h"

// A brief run lasts between these seconds: half as long again as the failure took, or while its
// forecast is in doubt.
static const double kLeastBrief = 1, kMostBrief = 4;

static Check* checks_create(Arena* arena, const TestedModel* tested) {
  Check* checks = NEW(arena, Check, tested->body_count + 1);
  checks[tested->body_count] = check_passed("the scene", NULL);
  return checks;
}

static void fail_unsteady(Arena* arena, const TestedModel* tested, Check* checks) {
  SettlePlan plan = settle_plan(tested, MARGIN_SECONDS);
  plan.tilt = tested->options.tilt_limit;
  if (plan.tilt == 0) return;
  const Failures* failed = settle_under(arena, tested, plan, CONDITION_TILTED);
  for (int i = 0; i < tested->body_count; i++) {
    if (checks[i].status == STATUS_PASS && failed[i].first && !tested->bodies[i].hangs)
      checks[i] = check_failed(checks[i].name, CAUSE_UNSTEADY, MARGIN_SECONDS, NULL);
  }
}

static bool run_scene(Arena* arena, const TestedModel* tested, Suite suite, SettlePlan plan,
                      Verdicts* verdicts, Error* error) {
  Settled settled;
  if (!settle_run(arena, tested, plan, &settled, error)) return false;
  const Diagnosis diagnosis = diagnose(arena, tested, &settled);
  Check* checks = verdicts->checks[suite] = checks_create(arena, tested);
  for (int i = 0; i < tested->body_count; i++) checks[i] = diagnosis.bodies.items[i].check;
  checks[tested->body_count] = diagnosis.scene;
  if (suite == SUITE_SETTLE && !settled.is_cut_short) fail_unsteady(arena, tested, checks);
  if (verdicts->drifts && verdicts->seconds >= plan.horizon) return true;
  verdicts->drifts = NEW(arena, double, tested->body_count);
  verdicts->seconds = plan.horizon;
  for (int i = 0; i < tested->body_count; i++)
    verdicts->drifts[i] = settled.is_cut_short ? NAN : settled.bodies[i].forecast;
  return true;
}

Verdicts verdicts_of(Arena* arena, const TestedModel* tested, const Validation* validation) {
  Verdicts verdicts = {0};
  for (int s = 0; s < SUITE_COUNT; s++) {
    const SuiteResult* suite = &validation->suites[s];
    if (!suite->ran) continue;
    if (s == SUITE_STEP) {
      run_scene(arena, tested, s, settle_plan(tested, suite->seconds), &verdicts, NULL);
      continue;
    }
    verdicts.checks[s] = checks_create(arena, tested);
    for (int i = 0; i < tested->body_count; i++)
      verdicts.checks[s][i] = suite->cases.items[i].check;
    if (s == SUITE_SETTLE) verdicts.checks[s][tested->body_count] = validation->scene;
  }
  return verdicts;
}

Verdicts retest_briefly(Arena* arena, const TestedModel* tested, Suite suite, const bool* chosen,
                        double seconds) {
  Verdicts verdicts = {0};
  const double horizon = suite_seconds(&tested->options, suite);
  if (suite == SUITE_SETTLE || suite == SUITE_STEP) {
    SettlePlan plan = settle_plan(tested, horizon);
    plan.most_seconds = lesser(horizon, kMostBrief);
    plan.seconds = lesser(plan.most_seconds, fmax(kLeastBrief, 1.5 * seconds));
    run_scene(arena, tested, suite, plan, &verdicts, NULL);
    return verdicts;
  }
  verdicts.checks[suite] = checks_create(arena, tested);
  for (int i = 0; i < tested->body_count; i++) {
    if (!chosen[i]) continue;
    Arena* scratch = arena_child(arena);
    Case result = {0};
    (suite == SUITE_DROP ? drop_body : slide_body)(
        arena, scratch, (Experiment){.tested = tested, .body = i, .seconds = horizon}, &result);
    verdicts.checks[suite][i] = result.check;
    arena_release(scratch);
  }
  return verdicts;
}

bool retest(Arena* arena, const TestedModel* tested, Suite suite, bool stops_at_fault,
            Verdicts* verdicts, Error* error) {
  SuiteResult result = {.seconds = suite_seconds(&tested->options, suite)};
  if (suite == SUITE_SETTLE || suite == SUITE_STEP) {
    SettlePlan plan = settle_plan(tested, result.seconds);
    plan.stops_at_fault = stops_at_fault;
    plan.progress = tested->options.progress;
    return run_scene(arena, tested, suite, plan, verdicts, error);
  }
  if (!isolated_suite(arena, tested, suite, suite == SUITE_DROP ? drop_body : slide_body, &result,
                      error))
    return false;
  verdicts->checks[suite] = checks_create(arena, tested);
  for (int i = 0; i < tested->body_count; i++)
    verdicts->checks[suite][i] = result.cases.items[i].check;
  return true;
}
