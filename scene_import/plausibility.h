// Whether the parts of a scene agree: the usual mistakes of units, poses and signs, by name.
#ifndef ATREST_SCENE_IMPORT_PLAUSIBILITY_H_
#define ATREST_SCENE_IMPORT_PLAUSIBILITY_H_

#include "core/observation.h"
#include "scene_import/manifest.h"

/// `observation` is complete, and each of its objects has a point.
bool plausibility_check(Arena* scratch, const Manifest* manifest, const Observation* observation,
                        Error* error);

#endif  // ATREST_SCENE_IMPORT_PLAUSIBILITY_H_
