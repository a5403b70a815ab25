// What is left of a block once empty space, the scenery and other objects are carved off.
#ifndef ATREST_SOLVER_COMPLETION_CARVING_H_
#define ATREST_SOLVER_COMPLETION_CARVING_H_

#include "solver/completion/guess.h"
#include "solver/scene.h"

/// The solid of body `b`, in one piece and in the frame of its guess.
Voxels carve(Arena* arena, const Scene* scene, int b, const Guess* guess);

#endif  // ATREST_SOLVER_COMPLETION_CARVING_H_
