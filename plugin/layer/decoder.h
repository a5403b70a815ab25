// Lets MuJoCo open a manifest as a model.
#ifndef ATREST_LAYER_DECODER_H_
#define ATREST_LAYER_DECODER_H_

#include "layer/layer.h"

/// False if this MuJoCo is older than 3.5, whose decoders were the first to get a file system.
bool decoder_register(const LayerServices* services);

#endif  // ATREST_LAYER_DECODER_H_
