// Estimate → Model: the bodies and their collision geoms. visual.h adds how they look.
#ifndef ATREST_MJCF_EXPORT_MODEL_BUILD_H_
#define ATREST_MJCF_EXPORT_MODEL_BUILD_H_

#include "core/error.h"
#include "mjcf_export/contact_profile.h"
#include "scene/estimate.h"
#include "scene/model.h"

/// The model lives in `arena`, and shares the bodies' names with `estimate`.
bool model_build(Arena* arena, const Estimate* estimate, ContactProfile profile, int threads,
                 Model* model, Error* error);

/// A model of one object without scenery: turned as in the scene, and standing on z = 0 with its
/// centre of mass over the origin. It shares its meshes with `model`.
Model model_of_object(Arena* arena, const Model* model, int object);

#endif  // ATREST_MJCF_EXPORT_MODEL_BUILD_H_
