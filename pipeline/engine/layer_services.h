// The engine's side of the decoder: a manifest is fitted, or read from the cache, for the layer.
#ifndef ATREST_PIPELINE_ENGINE_LAYER_SERVICES_H_
#define ATREST_PIPELINE_ENGINE_LAYER_SERVICES_H_

#include "layer/layer.h"

extern const LayerServices kLayerServices;

#endif  // ATREST_PIPELINE_ENGINE_LAYER_SERVICES_H_
