// The library's entry point for exporting a stored result.
#include "pipeline/export/export.h"

#include <stdlib.h>

#include "pipeline/api/call.h"
#include "pipeline/options.h"

typedef struct {
  const char* path;
  const AtrestExportOptions* options;
  bool has_output;
  AtrestResult* result;
} ExportCall;

static bool export_stored(Call* call, void* context) {
  ExportCall* self = context;
  AtrestExportOptions options;
  if (!self->path || !*self->path || !self->has_output) {
    return FAIL(&call->error, ERROR_INPUT,
                "atrest_export needs a result's folder and a place for the export");
  }
  if (!options_for_export(self->options, &options, &call->error)) return false;
  call->listener = (Listener){options.progress, options.warning, options.user};
  options.progress = call_progress;
  options.warning = call_warn;
  options.user = call;
  self->result = calloc(1, sizeof(AtrestResult));
  if (!self->result) out_of_memory();
  return pipeline_export(&call->arena, self->path, &options, self->result, &call->error);
}

AtrestStatus atrest_export(const char* stored, const AtrestExportOptions* options,
                           AtrestResult** result, AtrestError* error) {
  ExportCall self = {stored, options, result != NULL, NULL};
  const AtrestStatus status = call_run(export_stored, &self, error);
  if (status != ATREST_OK) atrest_result_free(self.result);
  if (result) *result = status == ATREST_OK ? self.result : NULL;
  return status;
}
