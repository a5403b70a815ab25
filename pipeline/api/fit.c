// The library's entry points for fitting, and for what is done with a result.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "attach/attach.h"
#include "pipeline/api/request.h"
#include "pipeline/engine/other_mujoco.h"
#include "pipeline/formats.h"
#include "pipeline/options.h"
#include "pipeline/store/folder.h"
#include "pipeline/variants.h"
#include "scene_import/tools/convert.h"

typedef struct {
  Source source;
  AtrestOptions* options;
} ReadCall;

static bool read_options(Call* call, void* context) {
  ReadCall* read = context;
  AtrestOptions options;
  if (!read->options) return FAIL(&call->error, ERROR_INPUT, "atrest_read_options needs options");
  if (!options_read(read->options, &options, &call->error)) return false;
  if (!read->source.path) return true;
  if (source_is_manifest(read->source) &&
      !options_from_manifest(&call->arena, read->source.path, (ImportOptions){0}, &options,
                             &call->error))
    return false;
  options.manifest_options = false;
  memcpy(read->options, &options, options.size);
  return true;
}

AtrestStatus atrest_read_options(const char* manifest, AtrestOptions* options, AtrestError* error) {
  return call_run(read_options, &(ReadCall){{.path = manifest}, options}, error);
}

typedef struct {
  Request request;
  const char* missing;  // names an argument that is NULL, if there is one
  AtrestResult* result;
} FitCall;

static bool fit(Call* call, void* context) {
  FitCall* self = context;
  if (self->missing) return FAIL(&call->error, ERROR_INPUT, "a fit needs %s", self->missing);
  self->result = calloc(1, sizeof(AtrestResult));
  if (!self->result) out_of_memory();
  return request_fit(call, &self->request, self->result);
}

static AtrestStatus run_fit(FitCall* self, AtrestResult** result, AtrestError* error) {
  Source source = self->request.source;
  if (!result) self->missing = "a place for the result";
  if (!source.path && !source.scene && !source.capture) self->missing = "a manifest or a scene";
  AtrestStatus status = call_run(fit, self, error);
  if (status != ATREST_OK) atrest_result_free(self->result);
  if (result) *result = status == ATREST_OK ? self->result : NULL;
  return status;
}

AtrestStatus atrest_fit_file(const char* manifest, const AtrestOptions* options,
                             AtrestResult** result, AtrestError* error) {
  FitCall self = {.request = {.source = {.path = manifest}, .options = options}};
  return run_fit(&self, result, error);
}

AtrestStatus atrest_fit_scene(const AtrestScene* scene, const AtrestOptions* options,
                              AtrestResult** result, AtrestError* error) {
  FitCall self = {.request = {.source = {.scene = scene}, .options = options}};
  return run_fit(&self, result, error);
}

AtrestStatus atrest_fit_capture(const AtrestCapture* capture, const AtrestOptions* options,
                                AtrestResult** result, AtrestError* error) {
  FitCall self = {.request = {.source = {.capture = capture}, .options = options}};
  return run_fit(&self, result, error);
}

AtrestStatus atrest_fit_into(const char* manifest, const char* folder, const AtrestOptions* options,
                             AtrestResult** result, bool* reused, AtrestError* error) {
  FitCall self = {.request = {.source = {.path = manifest}, .options = options, .folder = folder},
                  .missing = folder && *folder ? NULL : "an output folder"};
  AtrestStatus status = run_fit(&self, result, error);
  if (reused) *reused = self.request.reused;
  return status;
}

void atrest_result_free(AtrestResult* result) {
  if (result) arena_release(&result->arena);
  free(result);
}

bool atrest_result_at_rest(const AtrestResult* result) {
  return result && result->at_rest;
}

const char* atrest_result_report(const AtrestResult* result) {
  return result ? result_text(result, REPORT_FILE) : NULL;
}

int atrest_result_file_count(const AtrestResult* result) {
  return result ? result->files.count : 0;
}

const AtrestFile* atrest_result_file(const AtrestResult* result, int index) {
  bool exists = index >= 0 && index < atrest_result_file_count(result);
  return exists ? &result->files.items[index] : NULL;
}

const char* atrest_result_model_file(const AtrestResult* result) {
  return result ? format_model_file(result->format) : NULL;
}

int atrest_result_object_count(const AtrestResult* result) {
  return result ? result->object_count : 0;
}

const AtrestObject* atrest_result_object(const AtrestResult* result, int index) {
  return index >= 0 && index < atrest_result_object_count(result) ? &result->objects[index] : NULL;
}

const char* atrest_result_gone(const AtrestResult* result, int index) {
  return result && index >= 0 && index < result->gone.count ? result->gone.items[index] : NULL;
}

typedef struct {
  const AtrestResult* result;
  const char* folder;
  mjSpec** spec;
  const int* variant;  // NULL for the main scene
} ResultCall;

static bool save(Call* call, void* context) {
  const ResultCall* self = context;
  if (!self->result || !self->folder)
    return FAIL(&call->error, ERROR_INPUT, "atrest_result_save needs a result and a folder");
  return result_save(&call->arena, self->result, NULL, self->folder, &call->error);
}

AtrestStatus atrest_result_save(const AtrestResult* result, const char* folder,
                                AtrestError* error) {
  return call_run(save, &(ResultCall){.result = result, .folder = folder}, error);
}

static bool make_spec(Call* call, void* context) {
  const ResultCall* self = context;
  if (!self->result || !self->spec)
    return FAIL(&call->error, ERROR_INPUT, "atrest_result_spec needs a result and a place");
  if (self->result->format != ATREST_FORMAT_MJCF) {
    return FAIL(&call->error, ERROR_INPUT, "the result is in the format %s; export it as mjcf",
                format_name(self->result->format));
  }
  if (!check_same_mujoco(&call->arena, "atrest_result_spec",
                         "put the result's files into an mjVFS, and parse its scene.xml",
                         &call->error))
    return false;
  const SceneFiles files = self->variant
                               ? variant_scene(&call->arena, self->result->files, *self->variant)
                               : result_scene(&call->arena, self->result);
  if (self->variant && !files.xml) {
    return FAIL(&call->error, ERROR_INPUT,
                "the result has no variant %d; see the option \"variants\" and the report",
                *self->variant);
  }
  return files_to_spec(&call->arena, &files, self->spec, &call->error);
}

AtrestStatus atrest_result_spec(const AtrestResult* result, mjSpec** spec, AtrestError* error) {
  if (spec) *spec = NULL;
  return call_run(make_spec, &(ResultCall){.result = result, .spec = spec}, error);
}

int atrest_result_missing_variants(const AtrestResult* result) {
  return result ? result->missing_variants : 0;
}

AtrestStatus atrest_result_variant_spec(const AtrestResult* result, int index, mjSpec** spec,
                                        AtrestError* error) {
  if (spec) *spec = NULL;
  return call_run(make_spec, &(ResultCall){.result = result, .spec = spec, .variant = &index},
                  error);
}

typedef struct {
  mjSpec* host;
  const mjSpec* scene;
  const char* prefix;
  const double* pose;
} AttachCall;

static bool attach(Call* call, void* context) {
  const AttachCall* self = context;
  const double* m = self->pose;
  if (!self->host || !self->scene)
    return FAIL(&call->error, ERROR_INPUT, "atrest_attach needs a host and a scene");
  if (!check_same_mujoco(&call->arena, "atrest_attach",
                         "give the option \"host\" and load combined.xml, or call mjs_attach",
                         &call->error))
    return false;
  if (m && (m[12] != 0 || m[13] != 0 || m[14] != 0 || m[15] != 1))
    return FAIL(&call->error, ERROR_INPUT, "the pose's last row is not 0 0 0 1; give it by rows");
  return attach_scene(&call->arena, self->host, self->scene, self->prefix, affine_from_rows(m),
                      &call->error);
}

AtrestStatus atrest_attach(mjSpec* host, const mjSpec* scene, const char* prefix,
                           const double* pose, AtrestError* error) {
  return call_run(attach, &(AttachCall){host, scene, prefix, pose}, error);
}

typedef struct {
  const char* folder;
  void (*found)(void* user, const char* manifest, const char* name);
  void* user;
} FindCall;

static bool find_scenes(Call* call, void* context) {
  const FindCall* self = context;
  FoundScenes scenes;
  if (!self->folder || !self->found)
    return FAIL(&call->error, ERROR_INPUT, "atrest_find_scenes needs a folder and a callback");
  if (!folder_find_scenes(&call->arena, self->folder, &scenes)) {
    char cause[256] = "unknown error";
    (void)strerror_r(errno, cause, sizeof cause);
    return FAIL(&call->error, ERROR_INPUT, "%s: %s; give a folder of scenes", self->folder, cause);
  }
  locale_t ours = uselocale(call->host_locale);
  for (int i = 0; i < scenes.count; i++)
    self->found(self->user, scenes.items[i].manifest, scenes.items[i].name);
  uselocale(ours);
  return true;
}

AtrestStatus atrest_find_scenes(const char* folder,
                                void (*found)(void* user, const char* manifest, const char* name),
                                void* user, AtrestError* error) {
  return call_run(find_scenes, &(FindCall){folder, found, user}, error);
}

typedef struct {
  const AtrestImport* source;
  const char* manifest;
  int object_count;
} ImportCall;

static bool import(Call* call, void* context) {
  ImportCall* self = context;
  Error* error = &call->error;
  AtrestImport from = {0};
  if (!self->source || !self->manifest)
    return FAIL(error, ERROR_INPUT, "atrest_import needs a source and a manifest's path");
  if (!read_sized(self->source, &from, sizeof from, "{sizeof(AtrestImport)}", error) ||
      !check_texts(from.folders, from.folder_count, "folders", error) ||
      !check_texts(from.meshes, from.mesh_count, "meshes", error) ||
      !check_texts(from.poses, from.pose_count, "poses", error) ||
      !check_list(from.mesh_units, from.mesh_unit_count, "mesh_units", error))
    return false;
  call->listener = (Listener){.warning = from.warning, .user = from.user};
  Conversion conversion = {.tool = from.format ? from.format : "",
                           .folders = from.folders,
                           .folder_count = from.folder_count,
                           .output = self->manifest,
                           .frame = from.frame,
                           .meshes = from.meshes,
                           .mesh_count = from.mesh_count,
                           .poses = from.poses,
                           .pose_count = from.pose_count,
                           .depth = from.depth,
                           .intrinsics = from.intrinsics,
                           .color = from.color,
                           .depth_unit = from.depth_unit,
                           .sensor = from.sensor,
                           .camera = from.camera,
                           .images = from.images,
                           .ignore_mask = from.ignore_mask,
                           .mesh_units = from.mesh_units,
                           .mesh_unit_count = from.mesh_unit_count,
                           .shape = from.shape,
                           .drops_poses = from.no_poses};
  // The manifest is written all the same, so that the user can mend it. A fit checks it again.
  ImportOptions options = {.warn = call_warn, .user = call, .trusts_input = true};
  return convert_to_manifest(&call->arena, &conversion, options, &self->object_count, error);
}

AtrestStatus atrest_import(const AtrestImport* source, const char* manifest, int* object_count,
                           AtrestError* error) {
  ImportCall self = {.source = source, .manifest = manifest};
  AtrestStatus status = call_run(import, &self, error);
  if (object_count) *object_count = self.object_count;
  return status;
}
