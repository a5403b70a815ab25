// The shape and the colours of a Model's body, in the forms that a fit starts from.
#ifndef ATREST_MJCF_EXPORT_MODEL_SHAPES_H_
#define ATREST_MJCF_EXPORT_MODEL_SHAPES_H_

#include "scene/frames.h"
#include "scene/model.h"

/// Its collision geoms without the feet, in the body's frame. False if one has no volume.
bool model_body_hulls(Arena* arena, const ModelBody* body, Hull** hulls, int* count);

/// `count` samples that are even over the visual's surface, in an order in which every prefix is
/// even too. There are none without a texture.
ColorSamples visual_colors(Arena* arena, const Visual* visual, int count);

#endif  // ATREST_MJCF_EXPORT_MODEL_SHAPES_H_
