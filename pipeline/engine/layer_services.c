#include "pipeline/engine/layer_services.h"

#include <stdio.h>
#include <stdlib.h>

#include "pipeline/api/request.h"
#include "pipeline/store/cache.h"
#include "scene_import/manifest/read.h"

// `scene` is the first field, so that `release` can cast a pointer to it back to the whole struct.
typedef struct {
  DecodedScene scene;
  AtrestResult result;
} Fitted;

typedef struct {
  const LayerRequest* request;
  Fitted* fitted;
} Decoding;

static void warn_of_failures(Call* call, const char* path, const AtrestResult* result) {
  for (int i = 0; i < result->object_count; i++) {
    const AtrestObject* object = &result->objects[i];
    if (!object->reason) continue;
    call_warn(call, arena_format(&call->arena, "%s: \"%s\" is not at rest: %s", path, object->name,
                                 object->reason));
  }
}

static bool decode_file(Call* call, void* context) {
  Decoding* decoding = context;
  const LayerRequest* request = decoding->request;
  Fitted* fitted = decoding->fitted = calloc(1, sizeof(Fitted));
  if (!fitted) out_of_memory();
  AtrestOptions options = atrest_default_options();
  options.warning = request->warn;
  options.user = request->user;
  options.cache = cache_default_folder(&call->arena);
  options.html = options.object_models = false;
  Request fit_request = {
      .source = {.path = request->path, .overlay = {request->fetch, request->user}},
      .options = &options};
  if (!request_fit(call, &fit_request, &fitted->result)) return false;
  warn_of_failures(call, request->path, &fitted->result);
  SceneFiles files = result_scene(&call->arena, &fitted->result);
  return files_decode(&fitted->result.arena, &files, &fitted->scene, &call->error);
}

static void release(DecodedScene* scene) {
  Fitted* fitted = (Fitted*)scene;
  if (fitted) arena_release(&fitted->result.arena);
  free(fitted);
}

static DecodedScene* fit(const LayerRequest* request, char* cause, size_t cause_size) {
  Decoding decoding = {.request = request};
  AtrestError error;
  if (call_run(decode_file, &decoding, &error) == ATREST_OK) return &decoding.fitted->scene;
  (void)snprintf(cause, cause_size, "%s", error.message);
  release((DecodedScene*)decoding.fitted);
  return NULL;
}

const LayerServices kLayerServices = {is_manifest, fit, release};
