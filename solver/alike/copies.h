// Objects that are known to have one shape before any is fitted: those with the same exact mesh,
// and those that have the same hulls in an earlier Estimate.
#ifndef ATREST_SOLVER_ALIKE_COPIES_H_
#define ATREST_SOLVER_ALIKE_COPIES_H_

#include "solver/scene.h"

/// Per object, its original: the object whose shape it takes, which may be itself.
const int* originals_find(Arena* arena, const Scene* scene);

/// Gives each copy the shape of its original. That must have been started, and a copy that is not
/// from an earlier Estimate must have its `prior_pose`. `arenas` and `started` are per object.
void copies_take_shapes(Arena* scratch, Scene* scene, const int* originals, Arena** arenas,
                        bool* started);

#endif  // ATREST_SOLVER_ALIKE_COPIES_H_
