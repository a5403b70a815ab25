// The support, and the model's frame that follows from it and from gravity.
#ifndef ATREST_PERCEPTION_SUPPORT_H_
#define ATREST_PERCEPTION_SUPPORT_H_

#include "core/arena.h"
#include "core/error.h"
#include "scene/observation.h"

/// Takes the given support, or finds it in the background beside the objects.
bool support_find(Arena* arena, Arena* scratch, const Frames* frames, Observation* observation,
                  Error* error);

#endif  // ATREST_PERCEPTION_SUPPORT_H_
