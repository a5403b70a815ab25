// Decides how far the unseen sides of each guess extend into hidden space.
#ifndef ATREST_SOLVER_COMPLETION_GROWTH_H_
#define ATREST_SOLVER_COMPLETION_GROWTH_H_

#include "solver/completion/guess.h"
#include "solver/scene.h"

/// `guesses` is per body; those of bodies that have hulls are not used.
void grow_guesses(Arena* scratch, const Scene* scene, Guess* guesses);

#endif  // ATREST_SOLVER_COMPLETION_GROWTH_H_
