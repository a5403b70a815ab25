// The support, and the model's frame that follows from it and from gravity.
#ifndef ATREST_PERCEPTION_SUPPORT_H_
#define ATREST_PERCEPTION_SUPPORT_H_

#include "core/arena.h"
#include "core/error.h"
#include "scene/observation.h"

/// A support whose top face is z = 0 in the frame `top`, and which extends `reach` from its origin.
Scenery support_slab(Arena* arena, Affine top, double reach, double friction);

/// Takes the given support, or finds it in the background beside the objects.
bool support_find(Arena* arena, Arena* scratch, const Frames* frames, Observation* observation,
                  Error* error);

#endif  // ATREST_PERCEPTION_SUPPORT_H_
