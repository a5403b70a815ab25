// Turns a finished guess into a closed mesh, which serves as the body's prior, and into hulls.
#ifndef ATREST_SOLVER_COMPLETION_SOLID_H_
#define ATREST_SOLVER_COMPLETION_SOLID_H_

#include "solver/completion/guess.h"
#include "solver/scene.h"

/// Starts body `b` in `arena`, and fits it. False if the guess gives no solid.
bool start_from_guess(Arena* arena, Arena* scratch, const Scene* scene, int b, const Guess* guess);

#endif  // ATREST_SOLVER_COMPLETION_SOLID_H_
