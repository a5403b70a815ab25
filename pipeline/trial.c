#include "pipeline/trial.h"

#include "pipeline/margin.h"
#include "pipeline/verdict.h"

// A body that settles farther than this, in metres, has left its feet. It may rest, but with no
// margin that anyone has checked, so it is worth seating again.
static const double kSurprise = 0.15e-3;
// While every body stays this near, the scene has settled after a fraction of a second.
static const double kCalm = 0.02e-3;

typedef enum { RUN_SETTLING, RUN_BRIEF, RUN_UNTIL_SURE } RunKind;

typedef struct {
  Arena* arena;
  TrialOptions options;
  Stopwatch* watch;
} Bench;

static bool simulate(Bench bench, RunKind kind, Simulation* run, Error* error) {
  bench.watch->seconds.export += stopwatch_lap(bench.watch);

  run->options = settle_default_options();
  run->options.progress = bench.options.progress;
  if (kind == RUN_SETTLING) run->options.calm = kCalm;
  if (kind != RUN_UNTIL_SURE) run->options.most_seconds = run->options.seconds;
  if (!settle_run(bench.arena, run->model.model, run->options, &run->settled, error)) return false;
  bench.watch->seconds.settle += stopwatch_lap(bench.watch);
  return true;
}

static bool stayed_within(const Simulation* run, double distance) {
  for (int i = 0; i < run->settled.body_count; i++) {
    if (run->settled.bodies[i].drift >= distance) return false;
  }
  return !run->settled.warning;
}

static Affine* final_poses(Arena* arena, const Estimate* estimate, const Simulation* run) {
  Affine* poses = NEW(arena, Affine, estimate->object_count);
  for (int b = 0; b < estimate->object_count; b++) {
    const SettledBody* body = simulation_body(run, b);
    poses[b] = body ? body->pose : estimate->bodies[b].pose;
  }
  return poses;
}

static void judge(Arena* arena, const Simulation* check, Trial* trial) {
  *trial =
      (Trial){.parts = trial->parts, .settling = trial->settling, .model = trial->settling.model};
  const Simulation* settling = &trial->settling;
  int count = trial->parts.estimate->object_count;
  trial->objects = NEW(arena, ObjectReport, count);
  trial->moved = NEW(arena, bool, count);
  trial->shaky = NEW(arena, bool, count);
  for (int b = 0; b < count; b++) {
    Verdict verdict = verdict_for(arena, &trial->parts, b, settling, check);
    trial->objects[b] = verdict.report;
    trial->moved[b] = verdict.moved || verdict.report.settling > kSurprise;
    trial->moved_count += trial->moved[b];
    trial->unproven_count += !verdict.passes;
    trial->worst_forecast = greater(trial->worst_forecast, verdict.report.forecast);
  }
  trial->at_rest = trial->unproven_count == 0;
  trial->seconds = (check ? check : settling)->settled.seconds;
  trial->after = final_poses(arena, trial->parts.estimate, check ? check : settling);
}

static bool check_margin(Bench bench, Trial* trial, Error* error) {
  const mjModel* model = trial->model.model;
  bool* shaky = NEW(bench.arena, bool, model->nbody);
  const Probe probe = {bench.options.tilt, !bench.options.host.option, bench.options.threads};
  if (!margin_probe(bench.arena, model, probe, shaky, error)) return false;
  for (int b = 0; b < trial->parts.estimate->object_count; b++) {
    if (!shaky[trial->model.body_ids[b]]) continue;
    trial->shaky_count++;
    trial->moved_count += !trial->moved[b];
    trial->shaky[b] = trial->moved[b] = true;
  }
  bench.watch->seconds.settle += stopwatch_lap(bench.watch);
  return true;
}

// Runs the model from where it settled.
static bool check_rest(Bench bench, bool is_brief, Trial* trial, Error* error) {
  const Estimate* estimate = trial->parts.estimate;
  const Affine* poses = final_poses(bench.arena, estimate, &trial->settling);
  Simulation check;
  if (!export_moved(bench.arena, &trial->settling.model, poses, &check.model, error) ||
      !simulate(bench, is_brief ? RUN_BRIEF : RUN_UNTIL_SURE, &check, error))
    return false;
  judge(bench.arena, &check, trial);
  trial->is_brief = is_brief;
  if (!trial->at_rest) return true;
  trial->model = check.model;
  for (int b = 0; b < estimate->object_count; b++) trial->objects[b].pose = poses[b];
  return bench.options.tilt == 0 || check_margin(bench, trial, error);
}

bool trial_run(Arena* arena, const Observation* observation, const Estimate* estimate,
               TrialOptions options, Stopwatch* watch, Trial* trial, Error* error) {
  *trial = (Trial){0};
  Bench bench = {arena, options, watch};
  Simulation* settling = &trial->settling;
  if (!progress_report(options.progress, "export", 0, error) ||
      !parts_build(arena, observation, estimate, options.threads, &trial->parts, error) ||
      !export_trial(arena, &trial->parts, NULL, options.host, &settling->model, error) ||
      !simulate(bench, RUN_SETTLING, settling, error))
    return false;
  if (stayed_within(settling, settling->options.drift_limit))
    return check_rest(bench, options.may_retry && !stayed_within(settling, kSurprise), trial,
                      error);
  judge(arena, NULL, trial);
  return true;
}

bool trial_complete(Arena* arena, TrialOptions options, Stopwatch* watch, Trial* trial,
                    Error* error) {
  return check_rest((Bench){arena, options, watch}, false, trial, error);
}

bool trial_is_better(const Trial* a, const Trial* b) {
  if (a->unproven_count != b->unproven_count) return a->unproven_count < b->unproven_count;
  if (a->shaky_count != b->shaky_count) return a->shaky_count < b->shaky_count;
  if (a->moved_count != b->moved_count) return a->moved_count < b->moved_count;
  return a->worst_forecast < b->worst_forecast;
}
