#include "pipeline/api/request.h"

#include "pipeline/options.h"
#include "pipeline/pipeline.h"
#include "pipeline/store/cache.h"

static bool choose_options(Call* call, const Request* order, Job* job) {
  AtrestOptions* options = &job->options;
  if (!options_read(order->options, options, &call->error)) return false;
  call->listener = (Listener){options->progress, options->warning, options->user};
  if (!options->prefix) options->prefix = "obs/";
  options->progress = call_progress;
  options->warning = call_warn;
  options->user = call;
  if (!options->manifest_options || !source_is_manifest(order->source)) return true;
  const AtrestOptions caller = *options;
  if (!options_from_manifest(&call->arena, order->source.path,
                             (ImportOptions){.inputs = job->inputs}, options, &call->error))
    return false;
  options_prefer_caller(&caller, options);
  return true;
}

static bool digest_inputs(Call* call, const Job* job, Digest* inputs) {
  Arena* arena = &call->arena;
  Paths files;
  ImportOptions import = {.reads_colors = job->options.texture, .inputs = job->inputs};
  if (!source_files(arena, job->source, import, &files, &call->error)) return false;
  const char* settings = arena_format(arena, "%s\n%s", options_cache_key(arena, &job->options),
                                      job->host ? job->host->xml : "");
  *inputs = fingerprint(arena, job->inputs, files, settings);
  return true;
}

static void repeat_warnings(Call* call, const AtrestResult* result) {
  for (int i = 0; i < result->warnings.count; i++) call_warn(call, result->warnings.items[i]);
}

// `*is_current` is cleared if a file changed during the fit: the result is then of neither version.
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

static bool serve_once(Call* call, Request* order, const Job* job, AtrestResult* result) {
  Arena* arena = &call->arena;
  Digest inputs;
  bool is_current = true;
  if (!digest_inputs(call, job, &inputs)) return false;
  order->reused = order->folder && record_read(order->folder, RECORD_FILE, inputs, result);
  const char* cache = job->options.cache;
  if (order->reused || (cache && cache_read(arena, cache, inputs, result))) {
    repeat_warnings(call, result);
  } else if (!fit_and_cache(call, job, inputs, result, &is_current)) {
    return false;
  }
  result->inputs = inputs_on_disk(job->inputs, &result->arena);
  if (order->reused || !order->folder) return true;
  AtrestFile record = record_make(arena, RECORD_FILE, result, inputs, false);
  return progress_report((Progress){call_progress, call}, "save", 0, &call->error) &&
         result_save(arena, result, is_current ? &record : NULL, order->folder, &call->error);
}

bool request_fit(Call* call, Request* order, AtrestResult* result) {
  Job job = {.source = order->source, .inputs = inputs_create(&call->arena, order->source.overlay)};
  if (!choose_options(call, order, &job)) return false;
  if (job.options.host) {
    job.host = NEW(&call->arena, Host, 1);
    if (!host_load(&call->arena, job.inputs, job.options.host, job.host, &call->error))
      return false;
  }
  if (job.source.path && (order->folder || job.options.cache))
    return serve_once(call, order, &job, result);
  if (!pipeline_fit(&call->arena, &job, result, &call->error)) return false;
  result->inputs = inputs_on_disk(job.inputs, &result->arena);
  return true;
}
