// Lets MuJoCo open a manifest as a model, and registers the library's plugins when it is loaded.
#include <mujoco/mujoco.h>
#include <stdio.h>
#include <string.h>

#include "plugin/cache.h"
#include "plugin/order.h"
#include "scene_import/file.h"
#include "sensor/sensor.h"
#include "simulator/simulator.h"

static const char kContentType[] = "model/atrest";

// Whatever reaches us by its content type or as .atrest is ours, but most JSON is not.
static int can_decode(const mjResource* resource) {
  if (!path_has_extension(resource->name, ".json")) return true;
  const void* text;
  int size = resource->provider ? mju_readResource((mjResource*)resource, &text) : -1;
  return size > 0 && is_manifest(text, (size_t)size);
}

// MuJoCo's log is the only way to the user: a decoder cannot fill its caller's error.
static void log_warning(void* user, const char* message) {
  (void)user;
  mju_warning("atrest: %s", message);
}

static void warn_of_failures(Call* call, const char* path, const AtrestResult* result) {
  for (int i = 0; i < result->object_count; i++) {
    const AtrestObject* object = &result->objects[i];
    if (!object->reason) continue;
    call_warn(call, arena_format(&call->arena, "%s: \"%s\" is not at rest: %s", path, object->name,
                                 object->reason));
  }
}

typedef struct {
  const char* path;
  mjSpec* spec;
} Decoding;

static bool decode_file(Call* call, void* context) {
  Decoding* decoding = context;
  AtrestOptions options = atrest_default_options();
  options.warning = log_warning;
  options.cache = cache_default_folder(&call->arena);
  options.html = options.object_models = false;
  AtrestResult* result = result_create(&call->arena);
  Order order = {.source = {.path = decoding->path}, .options = &options};
  if (!order_serve(call, &order, result)) return false;
  warn_of_failures(call, decoding->path, result);
  SceneFiles files = result_scene(&call->arena, result);
  return files_to_spec(&call->arena, &files, &decoding->spec, &call->error);
}

static mjSpec* decode(mjResource* resource, const mjVFS* vfs) {
  (void)vfs;
  Decoding decoding = {.path = resource->name};
  AtrestError error;
  if (call_run(decode_file, &decoding, &error) != ATREST_OK) log_warning(NULL, error.message);
  return decoding.spec;
}

// MuJoCo takes a second registration as a fatal error, and two copies of the library can meet.
static void register_decoder(void* context) {
  (void)context;
  char name[] = "probe.atrest";
  if (mjp_findDecoder(&(mjResource){.name = name}, kContentType)) return;
  mjpDecoder decoder;
  mjp_defaultDecoder(&decoder);
  decoder.content_type = kContentType;
  decoder.extension = ".atrest|.json";
  decoder.can_decode = can_decode;
  decoder.decode = decode;
  mjp_registerDecoder(&decoder);
}

static bool register_plugins(Call* call, void* context) {
  sensor_register();
  return simulator_call(register_decoder, context, &call->error);
}

mjPLUGIN_LIB_INIT(atrest) {
  AtrestError error;
  if (call_run(register_plugins, NULL, &error) != ATREST_OK) log_warning(NULL, error.message);
}
