#include "pipeline/trial.h"

#include "core/groups.h"
#include "pipeline/host/combine.h"
#include "pipeline/verdict.h"
#include "simulator/convert.h"

// The seconds of each of the two plain runs, and the most of the second while it is in doubt.
static const double kRunSeconds = 1, kLongestSeconds = 8;
// The seconds of a run under another condition, unless it is in doubt. What slips or tips shows it
// at once, and most scenes are calm, so this keeps the five runs cheap.
static const double kProbeSeconds = 0.1;
// While every body stays within this many clearances, the scene settles in a fraction of a second.
static const double kCalm = 1.0 / 6;
// A scene is nudged only if no more objects than this touch one another. In a pile of 50, MuJoCo
// takes several times as long for the nudges as the whole fit does.
static const int kLargestNudgedPile = 16;

static SettlePlan plan_run(const TestedModel* tested, double horizon, double seconds,
                           double most_seconds) {
  SettlePlan plan = settle_plan(tested, horizon);
  plan.seconds = seconds;
  plan.most_seconds = most_seconds;
  plan.stops_at_fault = true;
  plan.progress = tested->options.progress;
  return plan;
}

static bool stayed_in_place(const TestedModel* tested, const Settled* settled) {
  for (int i = 0; i < tested->body_count; i++)
    if (settled->bodies[i].violation == VIOLATION_DRIFT) return false;
  return !settled->is_cut_short;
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

// Runs the scene from the estimate, and then, unless a body has left, from where it settled.
static bool run_plain(Arena* arena, const Trial* trial, TrialRuns* runs, Error* error) {
  TestedModel* tested = &runs->tested;
  if (!tested_model_create(arena, trial->compiled.model, trial->limits, tested, error))
    return false;
  SettlePlan settling = plan_run(tested, kRunSeconds, kRunSeconds, kRunSeconds);
  settling.calm = kCalm * trial->model.clearance;
  if (!settle_run(arena, tested, settling, &runs->settling, error)) return false;
  runs->last = runs->settling;
  runs->is_checked = stayed_in_place(tested, &runs->settling);
  return !runs->is_checked ||
         (start_from(arena, &runs->settling, tested, error) &&
          settle_run(arena, tested, plan_run(tested, REST_SECONDS, kRunSeconds, kLongestSeconds),
                     &runs->last, error));
}

// A host sets its own options, so MuJoCo's defaults are tried only without one.
static const Failures* test_margin(Arena* arena, const TestedModel* tested, TrialOptions options) {
  SettlePlan plan = plan_run(tested, MARGIN_SECONDS, kProbeSeconds, MARGIN_SECONDS);
  plan.tilt = options.tilt;
  const unsigned kinds = CONDITION_TILTED | (options.host ? 0 : CONDITION_DEFAULT_OPTIONS);
  return settle_under(arena, tested, plan, options.tilt > 0 ? kinds : 0);
}

static int largest_pile(Arena* arena, const Estimate* estimate) {
  int *groups = groups_create(arena, estimate->body_count),
      *sizes = NEW(arena, int, estimate->body_count);
  for (const Contact* at = estimate->contacts; at < estimate->contacts + estimate->contact_count;
       at++) {
    if (!estimate->bodies[at->body[0]].is_static && !estimate->bodies[at->body[1]].is_static)
      groups_join(groups, at->body[0], at->body[1]);
  }
  int largest = 0;
  for (int b = 0; b < estimate->object_count; b++)
    largest = imax(largest, ++sizes[group_of(groups, b)]);
  return largest;
}

static void test_nudges(Arena* arena, const TrialRuns* runs, Trial* trial) {
  const int pile = largest_pile(arena, trial->estimate);
  if (pile <= kLargestNudgedPile) {
    verdict_on_nudges(arena, runs, settle_nudged(arena, &runs->tested), trial);
    return;
  }
  PUSH(
      arena, trial->warnings,
      arena_format(arena,
                   "%d objects lie in one pile, and piles of over %d are not nudged while they are "
                   "fitted; run \"atrest validate\" to see whether it collapses",
                   pile, kLargestNudgedPile));
}

static bool build(Arena* arena, TrialOptions options, Trial* trial, Error* error) {
  Model* model = &trial->model;
  if (!options.model)
    return model_build(arena, trial->estimate, options.profile, options.threads, model, error);
  *model = *options.model;
  model->bodies = COPY(arena, ModelBody, model->bodies, model->body_count);
  return true;
}

static bool compile(Arena* arena, TrialOptions options, Trial* trial, Error* error) {
  const Host* host = options.host;
  if (!host) return export_compile(arena, &trial->model, options.profile, &trial->compiled, error);
  trial->limits.keyframe = host->keyframe;
  trial->limits.first_judged_body = (int)host->model->nbody;
  return combine_compile(arena, host, &trial->model, options.profile, &trial->compiled, error);
}

bool trial_run(Arena* arena, const Estimate* estimate, TrialOptions options, Stopwatch* stopwatch,
               Trial* trial, Error* error) {
  *trial = (Trial){.estimate = estimate, .limits = validate_default_options()};
  trial->limits.threads = options.threads;
  trial->limits.progress = options.progress;
  if (!progress_report(options.progress, "export", 0, error) ||
      !build(arena, options, trial, error) || !compile(arena, options, trial, error))
    return false;
  stopwatch->seconds.export += stopwatch_lap(stopwatch);

  TrialRuns runs = {.host = options.host,
                    .lacks_scenery = options.host && options.profile.on_hosts_table};
  if (!run_plain(arena, trial, &runs, error)) return false;
  if (verdict_on_rest(arena, &runs, trial)) {
    verdict_on_margin(arena, &runs, test_margin(arena, &runs.tested, options), trial);
    if (options.tilt > 0 && !options.skips_nudges) test_nudges(arena, &runs, trial);
    for (int b = 0; b < estimate->object_count; b++) {
      if (estimate->bodies[b].is_static) continue;
      trial->objects[b].pose = pose_after(&runs, &runs.settling, trial->compiled.body_ids[b]);
      trial->model.bodies[b].pose = trial->objects[b].pose;
    }
  }
  stopwatch->seconds.settle += stopwatch_lap(stopwatch);
  return true;
}
