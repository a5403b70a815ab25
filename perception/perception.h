// Frames → Observation: which way is up, and what the objects stand on.
#ifndef ATREST_PERCEPTION_PERCEPTION_H_
#define ATREST_PERCEPTION_PERCEPTION_H_

#include "core/arena.h"
#include "core/error.h"
#include "scene/observation.h"

/// The observation lives in `arena`, and points into `frames`.
bool perceive(Arena* arena, const Frames* frames, Observation* observation, Error* error);

#endif  // ATREST_PERCEPTION_PERCEPTION_H_
