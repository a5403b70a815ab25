#include "pipeline/pipeline.h"

#include "pipeline/delivery.h"
#include "pipeline/estimation.h"
#include "pipeline/options.h"

static bool import(Pipeline* run, Error* error) {
  Source source = run->job->source;
  ImportOptions options = {.warn = run_warn,
                           .user = run,
                           .threads = run->options->threads,
                           .reads_colors = run->options->texture,
                           .inputs = run->job->inputs,
                           .trusts_input = !run->options->check_input};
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
  if (run->options->previous) {
    Stored* stored = NEW(run->arena, Stored, 1);
    if (!stored_read(run->arena, run->options->previous, stored, error)) {
      error_prefix(error, "option previous: ");
      return false;
    }
    run->stored = stored;
  }
  run->stopwatch.seconds.import += stopwatch_lap(&run->stopwatch);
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
