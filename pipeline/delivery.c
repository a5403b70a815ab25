#include "pipeline/delivery.h"

#include "mjcf_export/contact_hull.h"
#include "mjcf_export/visual.h"
#include "pipeline/host/combine.h"
#include "pipeline/options.h"
#include "pipeline/refit_outcome.h"
#include "pipeline/store/memory_file.h"
#include "report/fit_page.h"
#include "solver/tracking/memory.h"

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

FitReport summarize_run(const Pipeline* run, const Trial* trial) {
  const AtrestOptions* options = run->options;
  const char** hashes = NEW(run->arena, const char*, run->observation->object_count);
  for (int b = 0; b < run->observation->object_count; b++)
    hashes[b] = mesh_hash_of(run->arena, run->refit, run->observation, b);
  return (FitReport){
      .version = ATREST_VERSION,
      .mujoco_version = mj_versionString(),
      .method = options_method_name(options),
      .options = options_for_report(run->arena, options),
      .settle = {trial->timestep, trial->seconds, trial->horizon, trial->limits.drift_limit,
                 trial->limits.penetration_limit, trial->sinking},
      .capacity = trial->capacity,
      .at_rest = trial->at_rest,
      .attempts = run->attempts,
      .seconds = run->stopwatch.seconds,
      .observation = run->observation,
      .estimate = trial->estimate,
      .objects = trial->objects,
      .thinnest = find_thinnest(trial->estimate),
      .variants = run->variants.reports,
      .warnings = run->warnings,
      .mesh_hashes = hashes,
      .changes = run->refit ? refit_changes(run->arena, run->refit, trial->estimate) : NULL};
}

static bool export_best(Pipeline* run, const Trial* trial, Arena* arena, SceneFiles* files,
                        Error* error) {
  const AtrestOptions* options = run->options;
  if (options->texture && !progress_report(run->progress, "texture", 0, error)) return false;
  Arena* scratch = arena_child(run->arena);
  const VisualOptions looks = {
      options->texture, options->threads,
      run->refit ? refit_looks(scratch, run->refit, trial->estimate) : NULL};
  const Model model =
      model_with_visuals(scratch, &trial->model, run->observation, trial->estimate, looks);
  *files = export_files(arena, &model, run_contact_profile(run),
                        (ExportOptions){.threads = options->threads,
                                        .add_sensors = options->sensors,
                                        .skip_objects = !options->object_models});
  run->stopwatch.seconds.export += stopwatch_lap(&run->stopwatch);

  const VariantSource source = {options, run->observation,       run->frames.has_support_friction,
                                trial,   run_trial_options(run), &model,
                                files};
  if (!variants_make(arena, scratch, &source, &run->variants, error)) return false;
  if (run->variants.warning) run_warn(run, run->variants.warning);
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

bool deliver(Pipeline* run, const Trial* trial, AtrestResult* result, Error* error) {
  SceneFiles files;
  const char* combined = NULL;
  if (!export_best(run, trial, &result->arena, &files, error) ||
      (run->job->host && !combine_write(run->arena, run->job->host, &files, &combined, error)))
    return false;
  const Memory* memories =
      memories_of(run->arena, run->observation, trial->estimate,
                  run->refit ? run->refit->memories : NULL, run->options->threads);
  run->stopwatch.seconds.export += stopwatch_lap(&run->stopwatch);

  FitReport report = summarize_run(run, trial);
  result_describe(result, run->observation, &report);
  result_add_model(result, &files);
  result->missing_variants = run->variants.missing;
  for (int i = 0; i < run->variants.files.count; i++)
    PUSH(&result->arena, result->files, run->variants.files.items[i]);
  PUSH(&result->arena, result->files,
       memory_file_make(&result->arena, memories, trial->estimate->object_count));
  if (run->observation->has_own_labels)
    result_add_labels(result, run->observation, &run->frames.background);
  if (combined) result_add_text(result, COMBINED_FILE, combined);
  if (run->options->html && !add_page(run, trial, &files, &report, result, error)) return false;
  result_add_text(result, REPORT_FILE, report_json(run->arena, &report));
  return true;
}
