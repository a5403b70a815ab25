// What the front sees of the engine, and what happens when the library is loaded.
#include <pthread.h>

#include "atrest_engine.h"
#include "pipeline/api/call.h"
#include "pipeline/engine/layer_build.h"
#include "pipeline/engine/layer_services.h"
#include "simulator/simulator.h"

static void install_own_layer(void* context) {
  (void)context;
  (void)atrest_layer_install(&kLayerServices);
}

// Registers the decoder and the sensor with a MuJoCo other than ours. If that fails in whole or in
// part, the host gets one warning that says what it cannot do, and why.
static void install_layer(Arena* scratch, const OtherMujoco* host) {
  LayerInstall install;
  Error error;
  const char *lost = "open manifests or use the sensor atrest.rest", *cause = error.message;
  if (layer_load(scratch, host, &install, &error)) {
    const LayerOutcome outcome = install(&kLayerServices);
    if (outcome == LAYER_INSTALLED) return;
    cause = "the headers that were found are not those of its library; set ATREST_MUJOCO_INCLUDE";
    if (outcome == LAYER_SENSOR_ONLY) {
      lost = "open manifests";
      cause = "that takes MuJoCo 3.5 or later";
    }
  }
  host->warn(
      "atrest runs on its own MuJoCo %s, and this program's MuJoCo %s cannot %s: %s. Fitting still "
      "works, and the scene.xml that it writes needs no plugin",
      mj_versionString(), host->version, lost, cause);
}

static bool install_layers(Call* call, void* context) {
  const OtherMujocos hosts = other_mujocos_find(&call->arena);
  for (int i = 0; i < hosts.count; i++) {
    Arena* scratch = arena_child(&call->arena);
    install_layer(scratch, &hosts.items[i]);
    arena_release(scratch);
  }
  return simulator_call(install_own_layer, context, &call->error);
}

static void start_once(void) {
  AtrestError error;
  if (call_run(install_layers, NULL, &error) != ATREST_OK) mju_warning("atrest: %s", error.message);
}

static void start(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  (void)pthread_once(&once, start_once);
}

#define ENGINE_ENTRY(name) .name = atrest_##name,

const Engine atrest_engine = {
    .size = sizeof(Engine), .start = start, ENGINE_FUNCTIONS(ENGINE_ENTRY)};
