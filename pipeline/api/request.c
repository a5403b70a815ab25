#include "pipeline/api/request.h"

#include "pipeline/library/library.h"
#include "pipeline/options.h"
#include "pipeline/pipeline.h"
#include "pipeline/store/cache.h"
#include "pipeline/store/memory_file.h"
#include "pipeline/store/stored.h"
#include "scene_import/library_folder.h"

// Each option is the caller's if that differs from the default, or else the manifest's. The
// caller's callbacks are wrapped, so that they run in the host's locale.
static bool resolve_options(Call* call, const Request* request, Job* job) {
  AtrestOptions* options = &job->options;
  if (!options_read(request->options, options, &call->error)) return false;
  call->listener = (Listener){options->progress, options->warning, options->user};
  if (!options->prefix) options->prefix = "obs/";
  options->progress = call_progress;
  options->warning = call_warn;
  options->user = call;
  if (!options->manifest_options || !source_is_manifest(request->source)) return true;
  const AtrestOptions caller = *options;
  if (!options_from_manifest(&call->arena, request->source.path,
                             (ImportOptions){.inputs = job->inputs}, options, &call->error))
    return false;
  options_prefer_caller(&caller, options);
  return true;
}

// Leaves `digest` as it is if the job has no library.
static bool digest_library(Call* call, const Job* job, ImportOptions import, Digest* digest) {
  Arena* scratch = arena_child(&call->arena);
  LibraryOptions library = {job->options.library, job->options.cache, .import = import};
  const bool is_done =
      (library.folder || !source_is_manifest(job->source) ||
       import_library_path(scratch, job->source.path, import, &library.folder, &call->error)) &&
      (!library.folder || library_digest(scratch, library, digest, &call->error));
  arena_release(scratch);
  return is_done;
}

// Its files are not recorded as inputs, since the new result may replace them.
static Digest digest_earlier_result(Arena* arena, const char* previous) {
  if (!previous) return (Digest){0};
  const char* model = stored_scene_path(arena, previous);
  Paths files = {0};
  PUSH(arena, files, model);
  PUSH(arena, files, path_beside(arena, model, REPORT_FILE));
  PUSH(arena, files, path_beside(arena, model, MEMORY_FILE));
  model_companions(NULL, arena, model, &files);
  return fingerprint(arena, NULL, files, "");
}

// The key of a result: a digest of every input file, with those of a library and of an earlier
// result, the options that matter, and the host model.
static bool digest_inputs(Call* call, const Job* job, Digest* inputs) {
  Arena* arena = &call->arena;
  Paths files;
  Digest library = {0};
  ImportOptions import = {
      .threads = job->options.threads, .reads_colors = job->options.texture, .inputs = job->inputs};
  if (!source_files(arena, job->source, import, &files, &call->error) ||
      !digest_library(call, job, import, &library))
    return false;
  const Digest others[] = {library, digest_earlier_result(arena, job->options.previous)};
  const char* settings = arena_format(arena, "%s\n%s", options_cache_key(arena, &job->options),
                                      job->host ? job->host->xml : "");
  *inputs = digest_add(fingerprint(arena, job->inputs, files, settings), others, sizeof others);
  return true;
}

static void repeat_warnings(Call* call, const AtrestResult* result) {
  for (int i = 0; i < result->warnings.count; i++) call_warn(call, result->warnings.items[i]);
}

// If an input file changed during the fit, the result may match neither its old nor its new
// content. It is then not cached, and `*is_current` is cleared.
static bool fit_and_cache(Call* call, const Job* job, Digest inputs, AtrestResult* result,
                          bool* is_current) {
  Digest afterwards;
  if (!pipeline_fit(&call->arena, job, result, &call->error)) return false;
  *is_current = digest_inputs(call, job, &afterwards) && digests_match(inputs, afterwards);
  Error failure;
  if (*is_current && job->options.cache &&
      !cache_write(&call->arena, job->options.cache, inputs, result, &failure))
    call_warn(call, arena_format(&call->arena, "the result is not cached: %s", failure.message));
  return true;
}

// Takes the result from the output folder or the cache if either holds one for the same inputs, and
// fits it otherwise. It is then saved, unless it came from the output folder.
static bool reuse_or_fit(Call* call, Request* request, const Job* job, AtrestResult* result) {
  Arena* arena = &call->arena;
  Digest inputs;
  bool is_current = true;
  if (!digest_inputs(call, job, &inputs)) return false;
  request->reused = request->folder && record_read(request->folder, RECORD_FILE, inputs, result);
  const char* cache = job->options.cache;
  if (request->reused || (cache && cache_read(arena, cache, inputs, result))) {
    repeat_warnings(call, result);
  } else if (!fit_and_cache(call, job, inputs, result, &is_current)) {
    return false;
  }
  result->inputs = inputs_on_disk(job->inputs, &result->arena);
  if (request->reused || !request->folder) return true;
  AtrestFile record = record_make(arena, RECORD_FILE, result, inputs, false);
  return progress_report((Progress){call_progress, call}, "save", 0, &call->error) &&
         result_save(arena, result, is_current ? &record : NULL, request->folder, &call->error);
}

bool request_fit(Call* call, Request* request, AtrestResult* result) {
  Job job = {.source = request->source,
             .inputs = inputs_create(&call->arena, request->source.overlay)};
  if (!resolve_options(call, request, &job)) return false;
  if (job.options.host) {
    job.host = NEW(&call->arena, Host, 1);
    *job.host = options_for_host(&job.options);
    if (!host_load(&call->arena, job.inputs, job.host, &call->error)) return false;
  }
  if (job.source.path && (request->folder || job.options.cache))
    return reuse_or_fit(call, request, &job, result);
  if (!pipeline_fit(&call->arena, &job, result, &call->error)) return false;
  result->inputs = inputs_on_disk(job.inputs, &result->arena);
  return true;
}
