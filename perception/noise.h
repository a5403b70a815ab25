// The scale of a scene, as measured from its depth images.
#ifndef ATREST_PERCEPTION_NOISE_H_
#define ATREST_PERCEPTION_NOISE_H_

#include "core/arena.h"
#include "scene/observation.h"

/// Sets the observation's `radius` and `noise`, from its objects and its views.
void noise_measure(Arena* scratch, Observation* observation);

#endif  // ATREST_PERCEPTION_NOISE_H_
