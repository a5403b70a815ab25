#include "pipeline/trial.h"

#include <string.h>

#include "core/parallel.h"
#include "mjcf_export/mjcf.h"
#include "pipeline/host/combine.h"
#include "pipeline/verdict.h"

// A stack may drop by at most this many clearances more before it gets feet, or the scene would no
// longer match the view.
static const int kMostBareLevels = 4;

// One island's share of a trial.
typedef struct {
  Trial* trial;
  const TrialOptions* options;
  Arena* arena;
  bool is_known;  // the earlier trial has its runs
  bool succeeded;
  Error error;
} Job;

static bool build(Arena* arena, TrialOptions options, Trial* trial, Error* error) {
  Model* model = &trial->model;
  if (!options.model)
    return model_build(arena, trial->estimate, options.profile, options.threads, model, error);
  *model = *options.model;
  model->bodies = COPY(arena, ModelBody, model->bodies, model->body_count);
  return true;
}

static TrialRuns plan_island(const Estimate* estimate, TrialOptions options, ObjectIsland island) {
  int bare_count = 0;
  bool has_fault = false;
  for (int i = 0; i < island.objects.count; i++) {
    const EstimatedBody* body = &estimate->bodies[island.objects.items[i]];
    bare_count += body->is_bare;
    has_fault |= !body->is_static && body->fault != FAULT_NONE;
  }
  // A body without feet drops across the clearance, and takes along all that rests on it.
  return (TrialRuns){.island = island,
                     .host = options.host,
                     .lacks_scenery = options.host && options.profile.on_hosts_table,
                     .is_from_flags = options.is_from_flags,
                     .tests_margin = options.tilt > 0 && !has_fault,
                     .drop = imin(bare_count, kMostBareLevels) * estimate->clearance};
}

// The objects' names are in the text, so equal texts are of the same objects.
static const TrialRuns* find_same(const Trial* earlier, const TrialRuns* runs) {
  for (int i = 0; earlier && i < earlier->island_count; i++) {
    const TrialRuns* other = &earlier->islands[i];
    if (other->island.objects.items[0] == runs->island.objects.items[0] &&
        other->island.largest_pile == runs->island.largest_pile &&
        other->tests_margin == runs->tests_margin && other->drop == runs->drop &&
        strcmp(other->xml, runs->xml) == 0)
      return other;
  }
  return NULL;
}

static void compile_island(void* context, int index, Arena* scratch) {
  Job* job = (Job*)context + index;
  const TrialOptions* options = job->options;
  const Model* whole = &job->trial->model;
  TrialRuns* runs = &job->trial->islands[index];
  if (options->host) {
    job->succeeded = combine_compile(job->arena, options->host, whole, options->profile,
                                     &runs->compiled, &job->error);
    return;
  }
  const Model part = model_of_island(scratch, whole, &runs->island);
  runs->xml =
      arena_format(job->arena, "%s", mjcf_scene(scratch, &part, options->profile, NULL, false));
  const TrialRuns* same = find_same(options->earlier, runs);
  if (same) *runs = *same;
  job->is_known = same != NULL;
  job->succeeded =
      same || export_compile_text(job->arena, &part, runs->xml, &runs->compiled, &job->error);
}

static void run_island(void* context, int index, Arena* scratch) {
  (void)scratch;
  Job* job = (Job*)context + index;
  job->succeeded = job->is_known || island_run(job->arena, job->trial, *job->options,
                                               &job->trial->islands[index], &job->error);
}

static bool for_each_island(Job* jobs, Task task, Error* error) {
  const int count = jobs->trial->island_count;
  parallel_for(jobs->options->threads, count, task, jobs);
  for (const Job* job = jobs; job < jobs + count; job++) {
    if (job->succeeded) continue;
    if (error) *error = job->error;
    return false;
  }
  return true;
}

// A host's options replace the scene's, and soft contacts depend on them.
static void warn_of_hosts_friction(Arena* arena, ContactProfile profile, Trial* trial) {
  const mjOption* physics = &trial->islands->compiled.model->opt;
  if (physics->cone == mjCONE_ELLIPTIC && physics->impratio >= profile.impedance_ratio) return;
  PUSH(arena, trial->warnings,
       arena_format(arena,
                    "soft contacts creep under the host's friction options; give the host <option "
                    "cone=\"elliptic\" impratio=\"%g\"/>",
                    profile.impedance_ratio));
}

static void add_compiler_warning(Arena* arena, const char* warning, Trial* trial) {
  for (int i = 0; i < trial->compiler_warnings.count; i++)  // all islands have the scenery's
    if (strcmp(trial->compiler_warnings.items[i], warning) == 0) return;
  PUSH(arena, trial->compiler_warnings, warning);
}

static void conclude(Arena* arena, TrialOptions options, Trial* trial) {
  const int count = trial->estimate->object_count;
  trial->outcomes = NEW(arena, Outcome, count);
  trial->objects = NEW(arena, ObjectReport, count);
  trial->after = NEW(arena, Affine, count);
  trial->at_rest = true;
  trial->timestep = trial->islands->compiled.model->opt.timestep;
  CountedPart* parts = NEW(arena, CountedPart, trial->island_count);
  for (int i = 0; i < trial->island_count; i++) {
    const TrialRuns* runs = &trial->islands[i];
    parts[i] = (CountedPart){&runs->tested, runs->most};
    for (int w = 0; w < runs->compiled.warnings.count; w++)
      add_compiler_warning(arena, runs->compiled.warnings.items[w], trial);
    if (!verdict_on_island(arena, runs, options.skips_nudges, trial) && options.host &&
        options.profile.is_soft)
      warn_of_hosts_friction(arena, options.profile, trial);
  }
  trial->capacity = capacity_of_parts(arena, parts, trial->island_count);
}

bool trial_run(Arena* arena, const Estimate* estimate, TrialOptions options, Stopwatch* stopwatch,
               Trial* trial, Error* error) {
  *trial = (Trial){.estimate = estimate, .limits = validate_default_options()};
  trial->horizon = options.profile.is_soft ? SOFT_REST_SECONDS : REST_SECONDS;
  trial->limits.threads = options.threads;
  trial->limits.is_own_scene = !options.host;
  if (options.host) {
    trial->limits.keyframe = options.host->keyframe;
    trial->limits.first_judged_body = (int)options.host->model->nbody;
  }
  if (!progress_report(options.progress, "export", 0, error) ||
      !build(arena, options, trial, error))
    return false;

  // An island has the settings of the whole scene.
  options.profile = contact_profile_for(&trial->model, options.profile);
  const ObjectIslands islands = object_islands_find(arena, estimate, options.host != NULL);
  trial->island_count = islands.count;
  trial->islands = NEW(arena, TrialRuns, islands.count);
  Job* jobs = NEW(arena, Job, islands.count);
  for (int i = 0; i < islands.count; i++) {
    trial->islands[i] = plan_island(estimate, options, islands.items[i]);
    jobs[i] = (Job){trial, &options, .arena = arena_child(arena)};
  }
  if (!for_each_island(jobs, compile_island, error)) return false;
  stopwatch->seconds.export += stopwatch_lap(stopwatch);

  options.progress = progress_for_tasks(arena, options.progress);
  if (!for_each_island(jobs, run_island, error)) return false;
  conclude(arena, options, trial);
  stopwatch->seconds.settle += stopwatch_lap(stopwatch);
  return true;
}

bool trial_confirm(Arena* arena, TrialOptions options, Stopwatch* stopwatch, Trial* trial,
                   Error* error) {
  options.model = &trial->model;
  options.earlier = NULL;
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
