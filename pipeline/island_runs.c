#include "pipeline/island_runs.h"

#include "core/parallel.h"
#include "simulator/convert.h"

// The seconds of each of the two plain runs, and the most of the second while it is in doubt.
static const double kRunSeconds = 1, kLongestSeconds = 8;
// The seconds of a run under another condition, unless it is in doubt. What slips or tips shows it
// at once, and most scenes are calm, so this keeps the five runs cheap.
static const double kProbeSeconds = 0.1;
// While every body stays within this many clearances, the scene settles in a fraction of a second.
static const double kCalm = 1.0 / 6;
// Soft contacts may let a body settle by at most this much more, in metres, or the scene would no
// longer match the view.
static const double kMostSinking = 3e-3;
// The end of a body that leans or overhangs moves this many times as far as its contacts give way.
static const double kLeverage = 2;

// The runs from the settled state, which go on side by side.
enum { RUN_CHECK, RUN_NUDGES, RUN_MARGIN, RUN_SMALL_SOLVER, RUN_KINDS };

typedef struct {
  TrialRuns* runs;
  TrialOptions options;
  double horizon;
  Arena* arenas[RUN_KINDS];
  Counts most[RUN_KINDS];
  bool is_finished;        // the check was not cancelled
  atomic_bool has_failed;  // the check has, which makes the other runs needless
  Error* error;
} Tests;

static SettlePlan plan_run(const TrialRuns* runs, double horizon, double seconds,
                           double most_seconds, Counts* most) {
  SettlePlan plan = settle_plan(&runs->tested, horizon);
  plan.most = most;
  plan.seconds = seconds;
  plan.most_seconds = most_seconds;
  plan.stops_at_fault = true;
  plan.progress = runs->tested.options.progress;
  return plan;
}

static bool stayed_in_place(const TestedModel* tested, const Settled* settled) {
  for (int i = 0; i < tested->body_count; i++)
    if (settled->bodies[i].violation == VIOLATION_DRIFT) return false;
  return !settled->is_cut_short;
}

// The top of a tower sinks by the depths of all the contacts under it. Returns how far that lets a
// body go beyond the drift limit and the `drop` of bare bodies, and marks those that went farther.
static double allow_sinking(const TestedModel* tested, double drop, Settled* settled) {
  double sum = 0;
  for (int i = 0; i < tested->body_count; i++) sum += settled->bodies[i].figures.after.penetration;
  sum = fmin(kLeverage * sum, kMostSinking);
  for (SettledBody* body = settled->bodies; body < settled->bodies + tested->body_count; body++)
    if (body->figures.drift > tested->options.drift_limit + drop + sum)
      body->violation = VIOLATION_DRIFT;
  return sum;
}

// Makes the poses that a run ended in the objects' start. A host starts as it did before, as it
// will for the user. The compiled model itself is not changed.
static bool start_from(Arena* arena, const Settled* settled, TestedModel* tested, Error* error) {
  mjModel model = tested->model;
  model.qpos0 = COPY(arena, mjtNum, model.qpos0, model.nq);
  model.key_qpos = COPY(arena, mjtNum, model.key_qpos, model.nkey * model.nq);
  mjtNum* start = tested->key < 0 ? model.qpos0 : ROW(model.key_qpos, tested->key, model.nq);
  for (const FreeBody* body = tested->bodies; body < tested->bodies + tested->body_count; body++)
    store_pose(start + body->qpos, start + body->qpos + 3, settled->after[body->id]);
  return tested_model_create(arena, &model, tested->options, tested, error);
}

// A host sets its own options, so MuJoCo's defaults are tried only without one. Soft contacts
// always creep under those, so they are tried in a training host's solver instead.
static void run_test(void* context, int kind, Arena* scratch) {
  (void)scratch;
  Tests* tests = context;
  TrialRuns* runs = tests->runs;
  const TestedModel* tested = &runs->tested;
  const TrialOptions* options = &tests->options;
  const bool is_soft = options->profile.is_soft;
  Arena* arena = tests->arenas[kind];
  Counts* most = &tests->most[kind];
  SettlePlan plan = plan_run(runs, MARGIN_SECONDS, kProbeSeconds, MARGIN_SECONDS, most);
  plan.is_needless = &tests->has_failed;
  if (kind == RUN_CHECK) {
    plan = plan_run(runs, tests->horizon, options->is_patient ? kLongestSeconds : kRunSeconds,
                    kLongestSeconds, most);
    tests->is_finished = settle_run(arena, tested, plan, &runs->last, tests->error);
    tests->has_failed = !tests->is_finished || runs->last.is_cut_short;
  } else if (kind == RUN_NUDGES) {
    if (!options->skips_nudges && runs->island.largest_pile <= LARGEST_NUDGED_PILE)
      runs->nudged = settle_nudged(arena, tested, most, &tests->has_failed);
  } else if (kind == RUN_MARGIN) {
    plan.tilt = options->tilt;
    runs->margin =
        settle_under(arena, tested, plan,
                     CONDITION_TILTED | (options->host || is_soft ? 0 : CONDITION_DEFAULT_OPTIONS));
  } else if (is_soft && !options->host) {
    plan.seconds = MARGIN_SECONDS;
    runs->small_solver = settle_under(arena, tested, plan, CONDITION_SMALL_SOLVER);
  }
}

static bool settle_estimate(Arena* arena, const Trial* trial, bool is_soft, TrialRuns* runs,
                            Error* error) {
  SettlePlan plan = plan_run(runs, kRunSeconds, kRunSeconds, kRunSeconds, &runs->most);
  plan.calm = kCalm * trial->model.clearance;
  TestedModel lenient = runs->tested;
  lenient.options.drift_limit += runs->drop + (is_soft ? kMostSinking : 0);
  if (!settle_run(arena, &lenient, plan, &runs->settling, error)) return false;
  if (is_soft) runs->sinking = allow_sinking(&runs->tested, runs->drop, &runs->settling);
  runs->last = runs->settling;
  runs->is_checked = stayed_in_place(&runs->tested, &runs->settling);
  return true;
}

bool island_run(Arena* arena, const Trial* trial, TrialOptions options, TrialRuns* runs,
                Error* error) {
  ValidateOptions limits = trial->limits;
  limits.progress = options.progress;
  if (!tested_model_create(arena, runs->compiled.model, limits, &runs->tested, error) ||
      !settle_estimate(arena, trial, options.profile.is_soft, runs, error))
    return false;
  if (!runs->is_checked) return true;
  if (!start_from(arena, &runs->settling, &runs->tested, error)) return false;

  Tests tests = {runs, options, trial->horizon, .error = error};
  for (int kind = 0; kind < RUN_KINDS; kind++) tests.arenas[kind] = arena_child(arena);
  parallel_for(options.threads, runs->tests_margin ? RUN_KINDS : 1, run_test, &tests);
  // How far the other runs got by then depends on the threads, so nothing of them may be kept.
  if (tests.has_failed) runs->margin = runs->small_solver = runs->nudged = NULL;
  for (int kind = 0; kind < (tests.has_failed ? 1 : RUN_KINDS); kind++)
    runs->most = counts_max(runs->most, tests.most[kind]);
  return tests.is_finished;
}
