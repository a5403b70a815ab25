#include "pipeline/pipeline.h"

#include "mjcf_export/contact_hull.h"
#include "mjcf_export/physics.h"
#include "perception/perception.h"
#include "pipeline/options.h"
#include "pipeline/trial.h"
#include "report/fit_page.h"

typedef struct {
  Arena* arena;
  const Job* job;
  const AtrestOptions* options;  // the job's
  Progress progress;
  Stopwatch watch;
  Arena* warning_arena;  // of its own, since a stage may rewind the main one
  TextList warnings;
  Frames frames;
  Observation* observation;
  Solver* solver;
  Arena* trial_arena;
  Trial* trials;
  int attempts;
} Pipeline;

static void warn(void* context, const char* message) {
  Pipeline* run = context;
  const char* copy = arena_format(run->warning_arena, "%s", message);
  PUSH(run->warning_arena, run->warnings, copy);
  run->options->warning(run->options->user, message);
}

static bool import(Pipeline* run, Error* error) {
  Source source = run->job->source;
  ImportOptions options = {.warn = warn,
                           .user = run,
                           .threads = run->options->threads,
                           .reads_colors = run->options->texture,
                           .inputs = run->job->inputs};
  AtrestOptions unused = *run->options;  // they are read again for their warnings
  if (!progress_report(run->progress, "import", 0, error) ||
      !source_import(run->arena, source, options, &run->frames, error) ||
      (source_is_manifest(source) &&
       !options_from_manifest(run->arena, source.path, options, &unused, error)))
    return false;
  run->watch.seconds.import += stopwatch_lap(&run->watch);
  return true;
}

// A guessed shape may stand on very little, so MuJoCo tests its margin too. The solver's own tilt
// is half as much again, as a reserve.
static double tilt_to_test(const Pipeline* run) {
  for (int b = 0; b < run->observation->object_count; b++) {
    if (!object_has_mesh(&run->observation->objects[b])) return run->options->tilt / 1.5;
  }
  return 0;
}

static TrialOptions trial_options(const Pipeline* run) {
  return (TrialOptions){
      .threads = run->options->threads,
      .progress = run->progress,
      .host = {run->job->host ? &run->job->host->option : NULL, !run->options->support},
      .may_retry = run->attempts <= run->options->retries,
      .tilt = tilt_to_test(run)};
}

static bool try_estimate(Pipeline* run, Error* error) {
  Estimate* estimate = NEW(run->trial_arena, Estimate, 1);
  *estimate = solver_estimate(run->solver, run->trial_arena);
  run->watch.seconds.estimate += stopwatch_lap(&run->watch);
  Trial* trial = &run->trials[run->attempts++];
  return trial_run(run->trial_arena, run->observation, estimate, trial_options(run), &run->watch,
                   trial, error);
}

// More margin helps a body that moved, but nothing helps a scene with a body in mid-air.
static bool worth_retrying(const Trial* trial) {
  const Estimate* estimate = trial->parts.estimate;
  for (int b = 0; b < estimate->object_count; b++) {
    if (estimate->bodies[b].fault == FAULT_UNSUPPORTED) return false;
  }
  return trial->moved_count > 0;
}

static Trial* best_trial(const Pipeline* run, bool only_brief) {
  Trial* best = NULL;
  for (Trial* trial = run->trials; trial < run->trials + run->attempts; trial++) {
    if ((trial->is_brief || !only_brief) && (!best || trial_is_better(trial, best))) best = trial;
  }
  return best;
}

// A brief check is no verdict either way, so it is completed if it leads, or if nothing rests.
static bool choose_trial(Pipeline* run, Trial* chosen, Error* error) {
  for (;;) {
    Trial *best = best_trial(run, false), *open = best_trial(run, true);
    if (!open || (best->at_rest && !best->is_brief)) {
      *chosen = *best;
      return true;
    }
    if (!trial_complete(run->trial_arena, trial_options(run), &run->watch, open, error))
      return false;
  }
}

static bool check_and_retry(Pipeline* run, Trial* best, Error* error) {
  run->trial_arena = arena_child(run->arena);
  run->trials = NEW(run->arena, Trial, run->options->retries + 1);
  SolverOptions options = options_for_solver(run->options);
  if (!solver_run(run->arena, run->observation, options, &run->solver, error) ||
      !try_estimate(run, error))
    return false;
  for (const Trial* latest = run->trials;
       worth_retrying(latest) && run->attempts <= run->options->retries; latest++) {
    const int attempts = run->attempts;
    if (solver_reseat(run->solver, latest->moved, error) && try_estimate(run, error)) continue;
    if (error->kind != ERROR_INTERNAL) return false;
    // The earlier attempts still stand.
    warn(run, arena_format(run->arena, "attempt %d broke down: %s", attempts + 1, error->message));
    *error = (Error){0};
    run->attempts = attempts;
    break;
  }
  return choose_trial(run, best, error);
}

static ThinnestHull find_thinnest(const Estimate* estimate) {
  ThinnestHull thinnest = {.thickness = INFINITY};
  for (int b = 0; b < estimate->object_count; b++) {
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
                     .method = options_method_name(options),
                     .options = options_for_report(options),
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

static bool export_best(Pipeline* run, const Trial* trial, Arena* arena, SceneFiles* files,
                        Error* error) {
  int count = trial->parts.estimate->object_count;
  Affine* poses = NEW(run->arena, Affine, count);
  for (int b = 0; b < count; b++) poses[b] = trial->objects[b].pose;
  ExportOptions options = {.threads = run->options->threads,
                           .skip_textures = !run->options->texture,
                           .skip_support = !run->options->support,
                           .skip_objects = !run->options->object_models,
                           .add_sensors = run->options->sensors,
                           .progress = run->progress};
  for (int i = 0; i < trial->model.warnings.count; i++) warn(run, trial->model.warnings.items[i]);
  return export_files(arena, &trial->parts, poses, options, files, error);
}

static bool combine(Pipeline* run, const SceneFiles* files, Combined* combined, Error* error) {
  if (!host_combine(run->arena, run->job->host, files, run->options->prefix, combined, error))
    return false;
  for (int i = 0; i < combined->warnings.count; i++) warn(run, combined->warnings.items[i]);
  return true;
}

static bool add_page(Pipeline* run, const Trial* trial, const SceneFiles* files,
                     const FitReport* report, AtrestResult* result, Error* error) {
  mjModel* model;
  if (!progress_report(run->progress, "report", 0, error) ||
      !files_to_model(run->arena, files, &model, error))
    return false;
  FitPage page = {.title = source_title(run->job->source),
                  .report = report,
                  .observation = run->observation,
                  .model = model,
                  .body_ids = trial->model.body_ids,
                  .after = trial->after,
                  .threads = run->options->threads};
  result_add_text(result, PAGE_FILE, report_fit_page(run->arena, page));
  return true;
}

static void warn_of_shaky(Pipeline* run, const Trial* trial) {
  for (int b = 0; b < run->observation->object_count; b++) {
    if (!trial->shaky[b]) continue;
    warn(run, arena_format(run->arena,
                           "\"%s\" rests, but moves under a tilt of %.1f° or under other friction "
                           "options; give it a mesh, or add a view",
                           trial->objects[b].name, tilt_to_test(run) / radians(1)));
  }
}

// MuJoCo scales a contact's stiffness to the lighter of its bodies, so a far heavier one sinks in.
static void warn_of_mass_ratios(Pipeline* run, const Trial* trial) {
  const double suspect_ratio = 100;
  const Estimate* estimate = trial->parts.estimate;
  for (int b = 0; b < estimate->object_count && !trial->at_rest; b++) {
    double ratio = estimate->bodies[b].burden / (estimate->bodies[b].mass.mass * estimate->gravity);
    if (ratio < suspect_ratio) continue;
    warn(run, arena_format(run->arena,
                           "\"%s\" carries %.0f times its own weight, and MuJoCo's contacts give "
                           "way under such a ratio; check the masses",
                           trial->objects[b].name, ratio));
  }
}

static bool deliver(Pipeline* run, const Trial* trial, AtrestResult* result, Error* error) {
  warn_of_shaky(run, trial);
  warn_of_mass_ratios(run, trial);
  SceneFiles files;
  Combined combined = {0};
  if (!export_best(run, trial, &result->arena, &files, error) ||
      (run->job->host && !combine(run, &files, &combined, error)))
    return false;
  run->watch.seconds.export += stopwatch_lap(&run->watch);

  FitReport report = summarize(run, trial);
  result_describe(result, run->observation, &report);
  result_add_model(result, &files);
  if (combined.xml) result_add_text(result, COMBINED_FILE, combined.xml);
  if (run->options->html && !add_page(run, trial, &files, &report, result, error)) return false;
  result_add_text(result, REPORT_FILE, report_json(run->arena, &report));
  return true;
}

bool pipeline_fit(Arena* scratch, const Job* job, AtrestResult* result, Error* error) {
  Pipeline run = {.arena = scratch,
                  .job = job,
                  .options = &job->options,
                  .progress = {job->options.progress, job->options.user},
                  .warning_arena = arena_child(scratch),
                  .observation = NEW(scratch, Observation, 1)};
  Trial best;
  stopwatch_start(&run.watch);
  if (!import(&run, error)) return false;
  if (perceive(scratch, &run.frames, run.observation, error) && check_and_retry(&run, &best, error))
    return deliver(&run, &best, result, error);
  if (error->kind == ERROR_INPUT) error_prefix(error, "%s: ", source_title(job->source));
  return false;
}
