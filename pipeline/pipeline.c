#include "pipeline/pipeline.h"

#include <string.h>

#include "mjcf_export/contact_hull.h"
#include "mjcf_export/visual.h"
#include "pipeline/blocked_hollows.h"
#include "pipeline/host/combine.h"
#include "pipeline/library/library.h"
#include "pipeline/observe.h"
#include "pipeline/options.h"
#include "pipeline/retry.h"
#include "pipeline/variants.h"
#include "report/doubts.h"
#include "report/fit_page.h"
#include "report/matches.h"
#include "report/shape_groups.h"
#include "simulator/convert.h"

// MuJoCo tests the scene under the solver's tilt divided by this, so that the solver has a reserve.
static const double kTiltReserve = 1.5;
// Each regrouping of found objects seats the whole scene again.
enum { MOST_REGROUPINGS = 3 };
// The pieces that are joined may have this share of the objects' points. If more fail, the scene is
// wrong as a whole, and fusing it until it rests would only hide that.
static const double kMostRegrouped = 0.2;

typedef struct {
  Arena* arena;
  const Job* job;
  const AtrestOptions* options;  // the job's
  Progress progress;
  Stopwatch stopwatch;
  Arena* warning_arena;  // of its own, since a stage may rewind the main one
  TextList warnings;
  Frames frames;
  Library* library;  // may be NULL
  Observation* observation;
  int attempts;
  Variants variants;
} Pipeline;

static void warn(void* context, const char* message) {
  Pipeline* run = context;
  for (int i = 0; i < run->warnings.count; i++)  // a stage may run more than once
    if (strcmp(run->warnings.items[i], message) == 0) return;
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
  const LibraryOptions library = {
      run->options->library ? run->options->library : run->frames.library, run->options->cache,
      options, options_for_solver(run->options)};
  if (library.folder && !library_open(run->arena, library, &run->library, error)) return false;
  run->stopwatch.seconds.import += stopwatch_lap(&run->stopwatch);
  return true;
}

// `earlier` and `cannot_stand` are as in PerceptionOptions.
static bool perceive_scene(Pipeline* run, const Observation* earlier, const bool* cannot_stand,
                           Error* error) {
  run->observation = NEW(run->arena, Observation, 1);
  const double* region = run->options->region;
  if (region) {
    run->frames.has_region = true;
    run->frames.region = (Box){load_vec(region), load_vec(region + 3)};
  }
  const ObserveOptions options = {.perception = {.single_table = !run->options->scenery,
                                                 .threads = run->options->threads,
                                                 .warn = warn,
                                                 .user = run,
                                                 .earlier = earlier,
                                                 .cannot_stand = cannot_stand},
                                  .host = run->job->host,
                                  .on_hosts_table = !run->options->support};
  if (!progress_report(run->progress, "perceive", 0, error) ||
      !observe(run->arena, &run->frames, options, run->observation, error))
    return false;
  run->stopwatch.seconds.perceive += stopwatch_lap(&run->stopwatch);
  return true;
}

// As perceive_scene. With a library, the pieces of a known object are then joined, and the objects
// get the meshes that they match.
static bool recognize_scene(Pipeline* run, const Observation* earlier, const bool* cannot_stand,
                            Error* error) {
  const Observation* joined = NULL;
  if (!perceive_scene(run, earlier, cannot_stand, error)) return false;
  return !run->library || (library_join_pieces(run->library, run->observation, &joined, error) &&
                           (!joined || perceive_scene(run, joined, NULL, error)) &&
                           library_match(run->library, NULL, run->observation, error));
}

static ContactProfile contact_profile(const Pipeline* run) {
  return contact_profile_mujoco(!run->options->support);
}

static TrialOptions trial_options(const Pipeline* run) {
  return (TrialOptions){.profile = contact_profile(run),
                        .host = run->job->host,
                        .tilt = run->options->tilt / kTiltReserve,
                        .threads = run->options->threads,
                        .progress = run->progress};
}

// `previous` may be NULL.
static bool solve_and_check(Pipeline* run, const Estimate* previous, Trial* best, Error* error) {
  const TrialOptions options = trial_options(run);
  Arena* trial_arena = arena_child(run->arena);
  SolverOptions solving = options_for_solver(run->options);
  solving.previous = previous;
  Solver* solver;
  int attempts = 0;
  const bool is_done = solver_run(run->arena, run->observation, solving, &solver, error) &&
                       check_and_retry(trial_arena, solver, run->options->retries, options,
                                       &run->stopwatch, best, &attempts, error);
  run->attempts += attempts;
  return is_done;
}

// As solve_and_check. A match that is a misfit is withdrawn, and the scene is fitted again from
// where the others stand. One that fails in another way is withdrawn if the scene then rests.
static bool solve_with_matches(Pipeline* run, const Estimate* previous, Trial* best, Error* error) {
  if (!solve_and_check(run, previous, best, error)) return false;
  while (run->library && !best->at_rest) {
    Observation* const matched = run->observation;
    bool are_misfits;
    Observation* without = library_withdraw(run->library, matched, best, &are_misfits);
    if (!without) break;
    Trial trial;
    run->observation = without;
    if (!solve_and_check(run, unchanged_bodies(run->arena, matched, best->estimate, without),
                         &trial, error))
      return false;
    if (!are_misfits && !trial.at_rest) {
      run->observation = matched;
      break;
    }
    *best = trial;
  }
  return true;
}

static double share_of_points(const Observation* observation, const bool* is_marked) {
  double marked = 0, all = 0;
  for (int b = 0; b < observation->object_count; b++) {
    all += observation->objects[b].cloud.count;
    marked += is_marked[b] * observation->objects[b].cloud.count;
  }
  return marked / all;
}

// Objects that were found without masks may be mere pieces of objects. While some fail, those are
// given to what they touch, and the scene is fitted again from where the others stand. That result
// is taken only if it is better.
static bool join_failing_pieces(Pipeline* run, Trial* best, Error* error) {
  Observation* const first = run->observation;
  Observation* chosen = first;
  Trial latest = *best;
  double joined = 0;
  for (int round = 0; round < imin(run->options->retries, MOST_REGROUPINGS); round++) {
    const Observation* earlier = run->observation;
    bool* cannot_stand = NEW(run->arena, bool, earlier->object_count);
    if (!choose_failing(&latest, cannot_stand)) break;
    joined += share_of_points(earlier, cannot_stand);
    if (joined > kMostRegrouped) break;
    if (!recognize_scene(run, earlier, cannot_stand, error) ||
        run->observation->object_count == earlier->object_count ||
        !solve_with_matches(
            run, unchanged_bodies(run->arena, earlier, latest.estimate, run->observation), &latest,
            error)) {
      if (error->kind == ERROR_CANCELLED || error->kind == ERROR_MEMORY) return false;
      *error = (Error){0};  // the earlier result stands
      break;
    }
    if (!latest.at_rest || (best->at_rest && !trial_is_better(&latest, best))) continue;
    *best = latest;
    chosen = run->observation;
  }
  run->observation = chosen;
  if (chosen == first) return true;
  warn(run, arena_format(
                run->arena,
                "%d of the %d pieces that were found could not stand alone, and are joined to the "
                "objects or the scenery that they touch; check the labels",
                first->object_count - chosen->object_count, first->object_count));
  return true;
}

static void warn_of_doubts(Pipeline* run, const Estimate* estimate) {
  for (int b = 0; b < estimate->object_count; b++) {
    const EstimatedBody* body = &estimate->bodies[b];
    if (!is_doubtful(body)) continue;
    warn(run, arena_format(run->arena, "\"%s\" is doubtful. %s", body->name,
                           doubt_reason(run->arena, body)));
  }
}

static bool estimate_scene(Pipeline* run, Trial* best, Error* error) {
  if (!recognize_scene(run, NULL, NULL, error) || !solve_with_matches(run, NULL, best, error) ||
      (run->observation->has_found_objects && !join_failing_pieces(run, best, error)))
    return false;
  for (int i = 0; i < best->warnings.count; i++) warn(run, best->warnings.items[i]);
  for (int i = 0; i < best->compiled.warnings.count; i++)
    warn(run, best->compiled.warnings.items[i]);
  const TextList blocked = blocked_hollow_warnings(run->arena, run->observation, best->estimate,
                                                   options_for_solver(run->options));
  for (int i = 0; i < blocked.count; i++) warn(run, blocked.items[i]);
  const TextList parted = shape_group_warnings(run->arena, run->observation, best->estimate);
  for (int i = 0; i < parted.count; i++) warn(run, parted.items[i]);
  const TextList matches = match_warnings(run->arena, run->observation);
  for (int i = 0; i < matches.count; i++) warn(run, matches.items[i]);
  warn_of_doubts(run, best->estimate);
  return true;
}

static ThinnestHull find_thinnest(const Estimate* estimate) {
  ThinnestHull thinnest = {.thickness = INFINITY};
  for (int b = 0; b < estimate->object_count; b++) {
    for (int h = 0; h < estimate->bodies[b].hull_count; h++) {
      double thickness = hull_thickness(&estimate->bodies[b].hulls[h]);
      if (thickness < thinnest.thickness)
        thinnest = (ThinnestHull){b, h, thickness, safe_timestep(thickness, estimate->gravity)};
    }
  }
  return thinnest;
}

static FitReport summarize(const Pipeline* run, const Trial* trial) {
  const AtrestOptions* options = run->options;
  return (FitReport){.version = ATREST_VERSION,
                     .mujoco_version = mj_versionString(),
                     .method = options_method_name(options),
                     .options = options_for_report(run->arena, options),
                     .settle = {trial->compiled.model->opt.timestep, trial->seconds, REST_SECONDS,
                                trial->limits.drift_limit, trial->limits.penetration_limit},
                     .at_rest = trial->at_rest,
                     .attempts = run->attempts,
                     .seconds = run->stopwatch.seconds,
                     .observation = run->observation,
                     .estimate = trial->estimate,
                     .objects = trial->objects,
                     .thinnest = find_thinnest(trial->estimate),
                     .variants = run->variants.reports,
                     .warnings = run->warnings};
}

static bool export_best(Pipeline* run, const Trial* trial, Arena* arena, SceneFiles* files,
                        Error* error) {
  const AtrestOptions* options = run->options;
  if (options->texture && !progress_report(run->progress, "texture", 0, error)) return false;
  Arena* scratch = arena_child(run->arena);
  const Model model = model_with_visuals(scratch, &trial->model, run->observation, trial->estimate,
                                         options->texture, options->threads);
  *files = export_files(arena, &model, contact_profile(run),
                        (ExportOptions){.threads = options->threads,
                                        .add_sensors = options->sensors,
                                        .skip_objects = !options->object_models});
  run->stopwatch.seconds.export += stopwatch_lap(&run->stopwatch);

  const VariantSource source = {options, run->observation,   run->frames.has_support_friction,
                                trial,   trial_options(run), &model,
                                files};
  if (!variants_make(arena, scratch, &source, &run->variants, error)) return false;
  if (run->variants.warning) warn(run, run->variants.warning);
  run->stopwatch.seconds.variants = stopwatch_lap(&run->stopwatch);
  arena_release(scratch);
  return true;
}

static bool add_page(Pipeline* run, const Trial* trial, const SceneFiles* files,
                     const FitReport* report, AtrestResult* result, Error* error) {
  CompiledModel compiled;
  if (!progress_report(run->progress, "report", 0, error) ||
      !files_to_model(run->arena, files, &compiled, error))
    return false;
  int* body_ids = NEW(run->arena, int, trial->model.object_count);
  for (int b = 0; b < trial->model.object_count; b++)
    body_ids[b] = mj_name2id(compiled.model, mjOBJ_BODY, trial->model.bodies[b].name);
  FitPage page = {.title = source_title(run->job->source),
                  .report = report,
                  .observation = run->observation,
                  .model = compiled.model,
                  .body_ids = body_ids,
                  .after = trial->after,
                  .threads = run->options->threads};
  result_add_text(result, PAGE_FILE, report_fit_page(run->arena, page));
  return true;
}

static bool deliver(Pipeline* run, const Trial* trial, AtrestResult* result, Error* error) {
  SceneFiles files;
  const char* combined = NULL;
  if (!export_best(run, trial, &result->arena, &files, error) ||
      (run->job->host && !combine_write(run->arena, run->job->host, &files, &combined, error)))
    return false;
  run->stopwatch.seconds.export += stopwatch_lap(&run->stopwatch);

  FitReport report = summarize(run, trial);
  result_describe(result, run->observation, &report);
  result_add_model(result, &files);
  result->missing_variants = run->variants.missing;
  for (int i = 0; i < run->variants.files.count; i++)
    PUSH(&result->arena, result->files, run->variants.files.items[i]);
  if (run->observation->has_own_labels)
    result_add_labels(result, run->observation, &run->frames.background);
  if (combined) result_add_text(result, COMBINED_FILE, combined);
  if (run->options->html && !add_page(run, trial, &files, &report, result, error)) return false;
  result_add_text(result, REPORT_FILE, report_json(run->arena, &report));
  return true;
}

bool pipeline_fit(Arena* scratch, const Job* job, AtrestResult* result, Error* error) {
  Pipeline run = {.arena = scratch,
                  .job = job,
                  .options = &job->options,
                  .progress = {job->options.progress, job->options.user},
                  .warning_arena = arena_child(scratch)};
  Trial best;
  stopwatch_start(&run.stopwatch);
  if (!import(&run, error)) return false;
  if (estimate_scene(&run, &best, error)) return deliver(&run, &best, result, error);
  if (error->kind == ERROR_INPUT) error_prefix(error, "%s: ", source_title(job->source));
  return false;
}
