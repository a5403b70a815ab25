#include "pipeline/delivery.h"

#include "core/parallel.h"
#include "mjcf_export/contact_hull.h"
#include "mjcf_export/visual.h"
#include "pipeline/host/combine.h"
#include "pipeline/options.h"
#include "pipeline/refit_outcome.h"
#include "pipeline/store/label_files.h"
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

// The parts of a result are made side by side. Each task has an arena of its own.
enum { MODEL_TASK, MEMORY_TASK, LABELS_TASK, FILE_TASKS };
enum { FIGURES_TASK, ASSETS_TASK, TASKS_OF_MODEL };

typedef struct {
  const Pipeline* run;
  const Trial* trial;
  Arena* lasting[FILE_TASKS];  // released with the result
  Arena *visuals, *pictures;
  Model model;  // the trial's, with its visuals
  SceneFiles files;
  AtrestFile memory;
  Files labels;
  FitFigures figures;
} Delivery;

static void use_model(void* context, int task, Arena* scratch) {
  (void)scratch;
  Delivery* delivery = context;
  const Pipeline* run = delivery->run;
  const AtrestOptions* options = run->options;
  const ContactProfile profile = run_contact_profile(run);
  if (task == ASSETS_TASK) {
    delivery->files = export_files(delivery->lasting[MODEL_TASK], &delivery->model, profile,
                                   (ExportOptions){.threads = options->threads,
                                                   .add_sensors = options->sensors,
                                                   .skip_objects = !options->object_models});
  } else if (options->html) {
    Model* written = COPY(delivery->pictures, Model, &delivery->model, 1);
    if (profile.on_hosts_table) written->body_count = written->object_count;
    const FitStates states = {run->observation, delivery->trial->estimate, written,
                              delivery->trial->after};
    delivery->figures = fit_figures_draw(delivery->pictures, states, options->threads);
  }
}

static void export_best(Delivery* delivery) {
  const Pipeline* run = delivery->run;
  const Trial* trial = delivery->trial;
  const AtrestOptions* options = run->options;
  const VisualOptions looks = {
      options->texture, options->threads,
      run->refit ? refit_looks(delivery->visuals, run->refit, trial->estimate) : NULL};
  delivery->model = model_with_visuals(delivery->visuals, &trial->model, run->observation,
                                       trial->estimate, looks);
  parallel_for(options->threads, TASKS_OF_MODEL, use_model, delivery);
}

static void make_files(void* context, int task, Arena* scratch) {
  Delivery* delivery = context;
  const Pipeline* run = delivery->run;
  const Estimate* estimate = delivery->trial->estimate;
  if (task == MODEL_TASK) {
    export_best(delivery);
  } else if (task == MEMORY_TASK) {
    const Memory* memories =
        memories_of(scratch, run->observation, estimate, run->refit ? run->refit->memories : NULL,
                    run->options->threads);
    delivery->memory = memory_file_make(delivery->lasting[task], memories, estimate->object_count);
  } else if (run->observation->has_own_labels) {
    delivery->labels =
        label_files(delivery->lasting[task], run->observation, &run->frames.background);
  }
}

static bool add_variants(Pipeline* run, const Delivery* delivery, Arena* arena, Error* error) {
  const VariantSource source = {
      run->options,    run->observation,       run->frames.has_support_friction,
      delivery->trial, run_trial_options(run), &delivery->model,
      &delivery->files};
  Arena* scratch = arena_child(run->arena);
  if (!variants_make(arena, scratch, &source, &run->variants, error)) return false;
  if (run->variants.warning) run_warn(run, run->variants.warning);
  run->stopwatch.seconds.variants = stopwatch_lap(&run->stopwatch);
  arena_release(scratch);
  return true;
}

bool deliver(Pipeline* run, const Trial* trial, AtrestResult* result, Error* error) {
  const AtrestOptions* options = run->options;
  Delivery delivery = {run, trial, .visuals = arena_child(run->arena),
                       .pictures = arena_child(run->arena)};
  for (int i = 0; i < FILE_TASKS; i++) delivery.lasting[i] = arena_child(&result->arena);
  if (options->texture && !progress_report(run->progress, "texture", 0, error)) return false;
  parallel_for(options->threads, FILE_TASKS, make_files, &delivery);
  run->stopwatch.seconds.export += stopwatch_lap(&run->stopwatch);
  const char* combined = NULL;
  if (!add_variants(run, &delivery, &result->arena, error) ||
      (run->job->host &&
       !combine_write(run->arena, run->job->host, &delivery.files, &combined, error)))
    return false;
  run->stopwatch.seconds.export += stopwatch_lap(&run->stopwatch);

  const FitReport report = summarize_run(run, trial);
  result_describe(result, run->observation, &report);
  result_add_model(result, &delivery.files);
  result->missing_variants = run->variants.missing;
  result_add_files(result, run->variants.files);
  PUSH(&result->arena, result->files, delivery.memory);
  result_add_files(result, delivery.labels);
  if (combined) result_add_text(result, COMBINED_FILE, combined);
  if (options->html) {
    if (!progress_report(run->progress, "report", 0, error)) return false;
    result_add_text(
        result, PAGE_FILE,
        report_fit_page(run->arena, source_title(run->job->source), &report, &delivery.figures));
  }
  result_add_text(result, REPORT_FILE, report_json(run->arena, &report));
  return true;
}
