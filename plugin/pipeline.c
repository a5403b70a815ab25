#include "plugin/pipeline.h"

#include "mjcf_export/contact_hull.h"
#include "mjcf_export/physics.h"
#include "scene_import/import.h"
#include "solver/solver.h"

typedef struct {
  Arena* arena;
  const AtrestOptions* options;
  Progress progress;
  Stopwatch watch;
  Arena* warning_arena;  // of its own, since a stage may rewind the main one
  TextList warnings;
  Observation* observation;
  Solver* solver;
  int attempts;
} Pipeline;

static void warn(void* context, const char* message) {
  Pipeline* run = context;
  const char* copy = arena_format(run->warning_arena, "%s", message);
  PUSH(run->warning_arena, run->warnings, copy);
  if (run->options->warning) run->options->warning(run->options->user, message);
}

static bool import(Pipeline* run, const char* manifest, Error* error) {
  ImportOptions options = {.warn = warn, .user = run, .threads = run->options->threads};
  if (!progress_report(run->progress, "import", 0, error) ||
      !import_scene(run->arena, manifest, options, run->observation, error))
    return false;
  run->watch.seconds.import += stopwatch_lap(&run->watch);
  return true;
}

static bool solve(Pipeline* run, Error* error) {
  SolverOptions options = solver_default_options();
  options.threads = run->options->threads;
  options.max_hulls = run->options->max_hulls;
  options.cone_share = run->options->cone_share;
  options.tilt = run->options->tilt;
  options.progress = run->progress;
  return solver_run(run->arena, run->observation, options, &run->solver, error);
}

static bool try_estimate(Pipeline* run, Arena* arena, Trial* trial, Error* error) {
  Estimate* estimate = NEW(arena, Estimate, 1);
  *estimate = solver_estimate(run->solver, arena);
  run->watch.seconds.estimate += stopwatch_lap(&run->watch);
  run->attempts++;
  TrialOptions options = {run->options->threads, run->progress};
  return trial_run(arena, run->observation, estimate, options, &run->watch, trial, error);
}

// More margin helps a body that moved, but nothing helps a scene with a body in mid-air.
static bool worth_retrying(const Trial* trial) {
  const Estimate* estimate = trial->parts.estimate;
  for (int b = 0; b < estimate->body_count; b++) {
    if (estimate->bodies[b].fault == FAULT_UNSUPPORTED) return false;
  }
  return trial->moved_count > 0;
}

static bool check_and_retry(Pipeline* run, Trial* best, Error* error) {
  Arena *kept = arena_child(run->arena), *spare = arena_child(run->arena);
  if (!try_estimate(run, kept, best, error)) return false;
  Trial latest = *best;
  while (worth_retrying(&latest) && run->attempts <= run->options->retries) {
    if (!solver_reseat(run->solver, latest.moved, error)) return false;
    arena_release(spare);
    if (!try_estimate(run, spare, &latest, error)) return false;
    if (trial_is_better(&latest, best)) {
      Arena* loser = kept;
      kept = spare;
      spare = loser;
      *best = latest;
    }
  }
  return true;
}

static ThinnestHull find_thinnest(const Estimate* estimate) {
  ThinnestHull thinnest = {.thickness = INFINITY};
  for (int b = 0; b < estimate->body_count; b++) {
    for (int h = 0; h < estimate->bodies[b].hull_count; h++) {
      double thickness = hull_thickness(&estimate->bodies[b].hulls[h]);
      if (thickness < thinnest.thickness)
        thinnest = (ThinnestHull){b, h, thickness, physics_safe_step(thickness, estimate->gravity)};
    }
  }
  return thinnest;
}

static FitReport summarize(const Pipeline* run, const Trial* trial) {
  const AtrestOptions* options = run->options;
  SettleOptions settle = settle_default_options();
  return (FitReport){.version = ATREST_VERSION,
                     .mujoco_version = mj_versionString(),
                     .options = {options->threads, options->max_hulls, options->retries,
                                 options->cone_share, options->tilt},
                     .settle = {trial->model.model->opt.timestep, trial->seconds, settle.horizon,
                                settle.drift_limit, kPenetrationLimit},
                     .at_rest = trial->at_rest,
                     .attempts = run->attempts,
                     .seconds = run->watch.seconds,
                     .estimate = trial->parts.estimate,
                     .objects = trial->objects,
                     .thinnest = find_thinnest(trial->parts.estimate),
                     .warnings = run->warnings};
}

bool pipeline_fit_file(Arena* arena, const char* manifest, const AtrestOptions* options,
                       Fitted* fitted, Error* error) {
  Pipeline run = {.arena = arena,
                  .options = options,
                  .progress = {options->progress, options->user},
                  .warning_arena = arena_child(arena),
                  .observation = NEW(arena, Observation, 1)};
  stopwatch_start(&run.watch);
  if (!import(&run, manifest, error)) return false;
  if (!solve(&run, error) || !check_and_retry(&run, &fitted->trial, error)) {
    if (error->kind == ERROR_INPUT) error_prefix(error, "%s: ", manifest);
    return false;
  }
  for (int i = 0; i < fitted->trial.model.warnings.count; i++)
    warn(&run, fitted->trial.model.warnings.items[i]);
  fitted->report = summarize(&run, &fitted->trial);
  return true;
}
