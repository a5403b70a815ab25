// The library's entry points for validation.
#include <limits.h>
#include <stdlib.h>

#include "core/path.h"
#include "pipeline/api/request.h"
#include "pipeline/engine/other_mujoco.h"
#include "pipeline/options.h"
#include "report/validation_report.h"

struct AtrestValidation {
  Arena arena;
  ValidationReport report;
  Paths inputs;  // a manifest's files, which saving the report must not overwrite
};

typedef struct {
  const mjModel* model;
  const char *path, *xml, *folder;
  const AtrestFile* assets;
  int asset_count;
  bool is_reference, has_output;
  const AtrestValidateOptions* options;
  AtrestValidation* validation;
} ValidateCall;

// Fits the manifest, without the outputs that no suite needs, and validates the fitted model.
static bool validate_manifest(Call* call, const ValidateCall* self, ValidateOptions options,
                              const Validation** found) {
  Arena* arena = &call->arena;
  const char* path = self->path;
  AtrestOptions fit = atrest_default_options();
  fit.progress = call->listener.progress;
  fit.user = call->listener.user;
  fit.threads = options.threads;
  fit.texture = fit.html = fit.object_models = false;
  AtrestResult* result = result_create(arena);
  Request request = {.source = {.path = path}, .options = &fit};
  if (!validate_check_options(&options, &call->error) || !request_fit(call, &request, result))
    return false;
  Arena* kept = &self->validation->arena;
  for (int i = 0; i < result->inputs.count; i++)
    PUSH(kept, self->validation->inputs, arena_format(kept, "%s", result->inputs.items[i]));
  SceneFiles files = result_scene(arena, result);
  CompiledModel compiled;
  return files_to_model(arena, &files, &compiled, &call->error) &&
         validate_model(arena, compiled.model, path, options, found, &call->error);
}

static bool validate_xml(Call* call, const ValidateCall* self, ValidateOptions options,
                         const Validation** found) {
  if (self->asset_count < 0 || (self->asset_count && !self->assets))
    return FAIL(&call->error, ERROR_INPUT, "give the assets, and their number as asset_count");
  ModelText text = {.xml = self->xml, .folder = self->folder};
  for (int i = 0; i < self->asset_count; i++) {
    const AtrestFile file = self->assets[i];
    if (!file.path || !file.data || file.size > INT_MAX)
      return FAIL(&call->error, ERROR_INPUT, "assets[%d] needs a path, and data under 2 GB", i);
    PUSH(&call->arena, text.assets, (ModelAsset){file.path, file.data, (int)file.size});
  }
  return validate_text(&call->arena, &text, options, found, &call->error);
}

static bool run_suites(Call* call, const ValidateCall* self, const Validation** found) {
  ValidateOptions options;
  if (!options_for_validation(self->options, &options, &call->error)) return false;
  call->listener = (Listener){.progress = options.progress.report, .user = options.progress.user};
  options.progress = (Progress){call_progress, call};
  if (self->is_reference) return validate_reference(&call->arena, options, found, &call->error);
  if (self->path &&
      (path_has_extension(self->path, ".json") || path_has_extension(self->path, ".atrest")))
    return validate_manifest(call, self, options, found);
  if (self->path) return validate_file(&call->arena, self->path, options, found, &call->error);
  if (self->xml) return validate_xml(call, self, options, found);
  if (!check_same_mujoco(&call->arena, "atrest_validate_model",
                         "call atrest_validate_file or atrest_validate_xml", &call->error))
    return false;
  const char* title = self->model->names;  // the model's own name comes first
  return validate_model(&call->arena, self->model, title, options, found, &call->error);
}

static bool validate(Call* call, void* context) {
  ValidateCall* self = context;
  const Validation* found;
  if (!self->has_output || !(self->model || self->path || self->xml || self->is_reference))
    return FAIL(&call->error, ERROR_INPUT, "a validation needs a model and a place for the result");
  self->validation = calloc(1, sizeof(AtrestValidation));
  if (!self->validation) out_of_memory();
  if (!run_suites(call, self, &found)) return false;
  self->validation->report = report_validation(&self->validation->arena, found, ATREST_VERSION);
  return true;
}

static AtrestStatus run(ValidateCall self, AtrestValidation** validation, AtrestError* error) {
  self.has_output = validation != NULL;
  AtrestStatus status = call_run(validate, &self, error);
  if (status != ATREST_OK) atrest_validation_free(self.validation);
  if (validation) *validation = status == ATREST_OK ? self.validation : NULL;
  return status;
}

AtrestStatus atrest_validate_model(const mjModel* model, const AtrestValidateOptions* options,
                                   AtrestValidation** validation, AtrestError* error) {
  return run((ValidateCall){.model = model, .options = options}, validation, error);
}

AtrestStatus atrest_validate_file(const char* path, const AtrestValidateOptions* options,
                                  AtrestValidation** validation, AtrestError* error) {
  return run((ValidateCall){.path = path, .options = options}, validation, error);
}

AtrestStatus atrest_validate_xml(const char* xml, const AtrestFile* assets, int asset_count,
                                 const char* folder, const AtrestValidateOptions* options,
                                 AtrestValidation** validation, AtrestError* error) {
  ValidateCall self = {.xml = xml,
                       .assets = assets,
                       .asset_count = asset_count,
                       .folder = folder,
                       .options = options};
  return run(self, validation, error);
}

AtrestStatus atrest_validate_reference(const AtrestValidateOptions* options,
                                       AtrestValidation** validation, AtrestError* error) {
  return run((ValidateCall){.is_reference = true, .options = options}, validation, error);
}

void atrest_validation_free(AtrestValidation* validation) {
  if (validation) arena_release(&validation->arena);
  free(validation);
}

bool atrest_validation_passed(const AtrestValidation* validation) {
  return validation && validation->report.passed;
}

const char* atrest_validation_report(const AtrestValidation* validation) {
  return validation ? validation->report.json : NULL;
}

const char* atrest_validation_summary(const AtrestValidation* validation) {
  return validation ? validation->report.summary : NULL;
}

typedef struct {
  const AtrestValidation* validation;
  const char* folder;
} SaveCall;

static bool save(Call* call, void* context) {
  const SaveCall* self = context;
  if (!self->validation || !self->folder)
    return FAIL(&call->error, ERROR_INPUT, "atrest_validation_save needs a result and a folder");
  const ValidationReport* report = &self->validation->report;
  static const Leftover leftovers[] = {{"settle.csv", "body,time_s,drift_m,"},
                                       {"drop.csv", "case,time_s,height_m,"},
                                       {"slide.csv", "case,time_s,position_m,"},
                                       {"step.csv", "setting,time_s,drift_m,"},
                                       {0}};
  Output output = {.leftovers = leftovers, .inputs = self->validation->inputs};
  for (int i = 0; i < report->files.count; i++) {
    ReportFile file = report->files.items[i];
    PUSH(&call->arena, output.files, (AtrestFile){file.name, file.text, strlen(file.text)});
  }
  return save_output(&call->arena, &output, self->folder, &call->error);
}

AtrestStatus atrest_validation_save(const AtrestValidation* validation, const char* folder,
                                    AtrestError* error) {
  return call_run(save, &(SaveCall){validation, folder}, error);
}
