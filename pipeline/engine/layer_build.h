// Compiling the layer against another MuJoCo's headers, and loading it.
#ifndef ATREST_PIPELINE_ENGINE_LAYER_BUILD_H_
#define ATREST_PIPELINE_ENGINE_LAYER_BUILD_H_

#include "layer/layer.h"
#include "pipeline/engine/other_mujoco.h"

typedef LayerOutcome (*LayerInstall)(const LayerServices* services);

/// The atrest_layer_install of a layer for `host`, which is compiled unless the cache has it, and
/// stays loaded. The error gives the cause and its remedy.
bool layer_load(Arena* scratch, const OtherMujoco* host, LayerInstall* install, Error* error);

#endif  // ATREST_PIPELINE_ENGINE_LAYER_BUILD_H_
