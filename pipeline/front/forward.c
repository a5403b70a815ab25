// The functions of atrest.h. Each passes its call on to the engine, or says why there is none.
#include "open_engine.h"

// Both are set while the library is loaded, and never change afterwards. Without an engine, no call
// gives a result or a validation, so those that take one can only have been given NULL.
static const Engine* engine;
static AtrestError failure;

__attribute__((constructor)) static void start(void) {
  engine = open_engine(&failure);
  if (engine) engine->start();
}

static AtrestStatus refuse(AtrestError* error) {
  if (error) *error = failure;
  return ATREST_ERROR_INTERNAL;
}

static AtrestStatus refuse_fit(AtrestResult** result, AtrestError* error) {
  if (result) *result = NULL;
  return refuse(error);
}

static AtrestStatus refuse_validation(AtrestValidation** validation, AtrestError* error) {
  if (validation) *validation = NULL;
  return refuse(error);
}

const char* atrest_version(void) {
  return ATREST_VERSION;
}

const char* atrest_mujoco_version(void) {
  return ATREST_MUJOCO_VERSION;
}

AtrestStatus atrest_read_options(const char* manifest, AtrestOptions* options, AtrestError* error) {
  return engine ? engine->read_options(manifest, options, error) : refuse(error);
}

AtrestStatus atrest_import(const AtrestImport* source, const char* manifest, int* object_count,
                           AtrestError* error) {
  if (object_count) *object_count = 0;
  return engine ? engine->import(source, manifest, object_count, error) : refuse(error);
}

AtrestStatus atrest_fit_file(const char* manifest, const AtrestOptions* options,
                             AtrestResult** result, AtrestError* error) {
  return engine ? engine->fit_file(manifest, options, result, error) : refuse_fit(result, error);
}

AtrestStatus atrest_fit_scene(const AtrestScene* scene, const AtrestOptions* options,
                              AtrestResult** result, AtrestError* error) {
  return engine ? engine->fit_scene(scene, options, result, error) : refuse_fit(result, error);
}

AtrestStatus atrest_fit_capture(const AtrestCapture* capture, const AtrestOptions* options,
                                AtrestResult** result, AtrestError* error) {
  return engine ? engine->fit_capture(capture, options, result, error) : refuse_fit(result, error);
}

void atrest_result_free(AtrestResult* result) {
  if (engine) engine->result_free(result);
}

AtrestStatus atrest_result_save(const AtrestResult* result, const char* folder,
                                AtrestError* error) {
  return engine ? engine->result_save(result, folder, error) : refuse(error);
}

bool atrest_result_at_rest(const AtrestResult* result) {
  return engine && engine->result_at_rest(result);
}

const char* atrest_result_report(const AtrestResult* result) {
  return engine ? engine->result_report(result) : NULL;
}

int atrest_result_file_count(const AtrestResult* result) {
  return engine ? engine->result_file_count(result) : 0;
}

const AtrestFile* atrest_result_file(const AtrestResult* result, int index) {
  return engine ? engine->result_file(result, index) : NULL;
}

const char* atrest_result_model_file(const AtrestResult* result) {
  return engine ? engine->result_model_file(result) : NULL;
}

AtrestStatus atrest_result_spec(const AtrestResult* result, struct mjSpec_** spec,
                                AtrestError* error) {
  if (spec) *spec = NULL;
  return engine ? engine->result_spec(result, spec, error) : refuse(error);
}

int atrest_result_missing_variants(const AtrestResult* result) {
  return engine ? engine->result_missing_variants(result) : 0;
}

AtrestStatus atrest_result_variant_spec(const AtrestResult* result, int index,
                                        struct mjSpec_** spec, AtrestError* error) {
  if (spec) *spec = NULL;
  return engine ? engine->result_variant_spec(result, index, spec, error) : refuse(error);
}

const char* atrest_result_gone(const AtrestResult* result, int index) {
  return engine ? engine->result_gone(result, index) : NULL;
}

int atrest_result_object_count(const AtrestResult* result) {
  return engine ? engine->result_object_count(result) : 0;
}

const AtrestObject* atrest_result_object(const AtrestResult* result, int index) {
  return engine ? engine->result_object(result, index) : NULL;
}

AtrestStatus atrest_export(const char* stored, const AtrestExportOptions* options,
                           AtrestResult** result, AtrestError* error) {
  return engine ? engine->export(stored, options, result, error) : refuse_fit(result, error);
}

AtrestStatus atrest_find_scenes(const char* folder,
                                void (*found)(void* user, const char* manifest, const char* name),
                                void* user, AtrestError* error) {
  return engine ? engine->find_scenes(folder, found, user, error) : refuse(error);
}

AtrestStatus atrest_fit_into(const char* manifest, const char* folder, const AtrestOptions* options,
                             AtrestResult** result, bool* reused, AtrestError* error) {
  if (reused) *reused = false;
  return engine ? engine->fit_into(manifest, folder, options, result, reused, error)
                : refuse_fit(result, error);
}

void atrest_result_outcome(const AtrestResult* result, AtrestOutcome* outcome) {
  if (engine) engine->result_outcome(result, outcome);
}

AtrestStatus atrest_save_summary(const AtrestOutcome* outcomes, int count, const char* folder,
                                 AtrestError* error) {
  return engine ? engine->save_summary(outcomes, count, folder, error) : refuse(error);
}

AtrestStatus atrest_attach(struct mjSpec_* host, const struct mjSpec_* scene, const char* prefix,
                           const double* pose, AtrestError* error) {
  return engine ? engine->attach(host, scene, prefix, pose, error) : refuse(error);
}

AtrestStatus atrest_validate_model(const struct mjModel_* model,
                                   const AtrestValidateOptions* options,
                                   AtrestValidation** validation, AtrestError* error) {
  return engine ? engine->validate_model(model, options, validation, error)
                : refuse_validation(validation, error);
}

AtrestStatus atrest_validate_file(const char* path, const AtrestValidateOptions* options,
                                  AtrestValidation** validation, AtrestError* error) {
  return engine ? engine->validate_file(path, options, validation, error)
                : refuse_validation(validation, error);
}

AtrestStatus atrest_validate_xml(const char* xml, const AtrestFile* assets, int asset_count,
                                 const char* folder, const AtrestValidateOptions* options,
                                 AtrestValidation** validation, AtrestError* error) {
  return engine ? engine->validate_xml(xml, assets, asset_count, folder, options, validation, error)
                : refuse_validation(validation, error);
}

AtrestStatus atrest_validate_reference(const AtrestValidateOptions* options,
                                       AtrestValidation** validation, AtrestError* error) {
  return engine ? engine->validate_reference(options, validation, error)
                : refuse_validation(validation, error);
}

void atrest_validation_free(AtrestValidation* validation) {
  if (engine) engine->validation_free(validation);
}

bool atrest_validation_passed(const AtrestValidation* validation) {
  return engine && engine->validation_passed(validation);
}

const char* atrest_validation_report(const AtrestValidation* validation) {
  return engine ? engine->validation_report(validation) : NULL;
}

const char* atrest_validation_summary(const AtrestValidation* validation) {
  return engine ? engine->validation_summary(validation) : NULL;
}

AtrestStatus atrest_validation_save(const AtrestValidation* validation, const char* folder,
                                    AtrestError* error) {
  return engine ? engine->validation_save(validation, folder, error) : refuse(error);
}
