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
// Soft contacts may let a body settle by at most this much more, in metres, or the scene would no
// longer match the view.
static const double kMostSinking = 3e-3;
// For the same reason, a stack may drop by at most this many clearances more before it gets feet.
static const int kMostBareLevels = 4;
// The end of a body that leans or overhangs moves this many times as far as its contacts give way.
static const double kLeverage = 2;

static SettlePlan plan_run(TrialRuns* runs, double horizon, double seconds, double most_seconds) {
  SettlePlan plan = settle_plan(&runs->tested, horizon);
  plan.most = &runs->most;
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

// A body without feet drops across the clearance, and takes along all that rests on it.
static double bare_drop(const Estimate* estimate) {
  int count = 0;
  for (int b = 0; b < estimate->object_count; b++) count += estimate->bodies[b].is_bare;
  return imin(count, kMostBareLevels) * estimate->clearance;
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
static bool run_plain(Arena* arena, TrialOptions options, Trial* trial, TrialRuns* runs,
                      Error* error) {
  const bool is_soft = options.profile.is_soft;
  const double seconds = options.is_patient ? kLongestSeconds : kRunSeconds;
  TestedModel* tested = &runs->tested;
  if (!tested_model_create(arena, trial->compiled.model, trial->limits, tested, error))
    return false;
  SettlePlan settling = plan_run(runs, kRunSeconds, kRunSeconds, kRunSeconds);
  settling.calm = kCalm * trial->model.clearance;
  TestedModel lenient = *tested;
  runs->drop = bare_drop(trial->estimate);
  lenient.options.drift_limit += runs->drop + (is_soft ? kMostSinking : 0);
  if (!settle_run(arena, &lenient, settling, &runs->settling, error)) return false;
  if (is_soft) trial->sinking = allow_sinking(tested, runs->drop, &runs->settling);
  runs->last = runs->settling;
  runs->is_checked = stayed_in_place(tested, &runs->settling);
  return !runs->is_checked ||
         (start_from(arena, &runs->settling, tested, error) &&
          settle_run(arena, tested, plan_run(runs, trial->horizon, seconds, kLongestSeconds),
                     &runs->last, error));
}

// A host sets its own options, so MuJoCo's defaults are tried only without one. Soft contacts
// always creep under those, so they are tried in a training host's solver instead.
static void test_margin(Arena* arena, TrialRuns* runs, TrialOptions options, Trial* trial) {
  const TestedModel* tested = &runs->tested;
  SettlePlan plan = plan_run(runs, MARGIN_SECONDS, kProbeSeconds, MARGIN_SECONDS);
  plan.tilt = options.tilt;
  const bool is_soft = options.profile.is_soft;
  const unsigned kinds =
      CONDITION_TILTED | (options.host || is_soft ? 0 : CONDITION_DEFAULT_OPTIONS);
  verdict_on_margin(arena, runs, settle_under(arena, tested, plan, options.tilt > 0 ? kinds : 0),
                    trial);
  if (!is_soft || options.host || options.tilt == 0) return;
  plan.seconds = MARGIN_SECONDS;
  verdict_on_small_solver(arena, runs, settle_under(arena, tested, plan, CONDITION_SMALL_SOLVER),
                          trial);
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

static void test_nudges(Arena* arena, TrialRuns* runs, Trial* trial) {
  const int pile = largest_pile(arena, trial->estimate);
  if (pile <= kLargestNudgedPile) {
    verdict_on_nudges(arena, runs, settle_nudged(arena, &runs->tested, &runs->most), trial);
    return;
  }
  PUSH(
      arena, trial->warnings,
      arena_format(arena,
                   "%d objects lie in one pile, and piles of over %d are not nudged while they are "
                   "fitted; run \"atrest validate\" to see whether it collapses",
                   pile, kLargestNudgedPile));
}

// A host's options replace the scene's, and soft contacts depend on them.
static void warn_of_hosts_friction(Arena* arena, ContactProfile profile, Trial* trial) {
  const mjOption* physics = &trial->compiled.model->opt;
  if (physics->cone == mjCONE_ELLIPTIC && physics->impratio >= profile.impedance_ratio) return;
  PUSH(arena, trial->warnings,
       arena_format(arena,
                    "soft contacts creep under the host's friction options; give the host <option "
                    "cone=\"elliptic\" impratio=\"%g\"/>",
                    profile.impedance_ratio));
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
  trial->horizon = options.profile.is_soft ? SOFT_REST_SECONDS : REST_SECONDS;
  trial->limits.threads = options.threads;
  trial->limits.progress = options.progress;
  if (!progress_report(options.progress, "export", 0, error) ||
      !build(arena, options, trial, error) || !compile(arena, options, trial, error))
    return false;
  stopwatch->seconds.export += stopwatch_lap(stopwatch);

  TrialRuns runs = {.host = options.host,
                    .is_from_flags = options.is_from_flags,
                    .lacks_scenery = options.host && options.profile.on_hosts_table};
  if (!run_plain(arena, options, trial, &runs, error)) return false;
  if (verdict_on_rest(arena, &runs, trial)) {
    test_margin(arena, &runs, options, trial);
    if (options.tilt > 0 && !options.skips_nudges) test_nudges(arena, &runs, trial);
    for (int b = 0; b < estimate->object_count; b++) {
      if (estimate->bodies[b].is_static) continue;
      trial->objects[b].pose = pose_after(&runs, &runs.settling, trial->compiled.body_ids[b]);
      trial->model.bodies[b].pose = trial->objects[b].pose;
    }
  } else if (options.host && options.profile.is_soft) {
    warn_of_hosts_friction(arena, options.profile, trial);
  }
  trial->capacity = capacity_of(arena, &runs.tested, runs.most);
  stopwatch->seconds.settle += stopwatch_lap(stopwatch);
  return true;
}

bool trial_confirm(Arena* arena, TrialOptions options, Stopwatch* stopwatch, Trial* trial,
                   Error* error) {
  options.model = &trial->model;
  options.tilt = 0;
  options.is_patient = true;
  Trial again;
  if (!trial_run(arena, trial->estimate, options, stopwatch, &again, error)) return false;
  for (int b = 0; b < trial->estimate->object_count; b++) {
    again.objects[b].pose = trial->objects[b].pose;
    again.objects[b].settling = trial->objects[b].settling;
  }
  trial->is_confirmed = true;
  trial->at_rest = again.at_rest;
  trial->seconds = again.seconds;
  trial->objects = again.objects;
  if (again.at_rest) return true;
  trial->outcomes = again.outcomes;
  trial->warnings = again.warnings;
  return true;
}
