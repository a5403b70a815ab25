// What a Model needs to be looked at: each body's surface and colours, the cameras and a light.
#ifndef ATREST_MJCF_EXPORT_VISUAL_H_
#define ATREST_MJCF_EXPORT_VISUAL_H_

#include "scene/estimate.h"
#include "scene/model.h"
#include "scene/observation.h"

/// A copy of `model`, which was built from `estimate`, with all of that added. A body gets no
/// texture unless it is `textured`, and a colour image or its prior mesh shows it.
Model model_with_visuals(Arena* arena, const Model* model, const Observation* observation,
                         const Estimate* estimate, bool textured, int threads);

#endif  // ATREST_MJCF_EXPORT_VISUAL_H_
