// Shapes for objects that have no mesh, from their points, empty space and their neighbours.
#ifndef ATREST_SOLVER_COMPLETION_COMPLETION_H_
#define ATREST_SOLVER_COMPLETION_COMPLETION_H_

#include "solver/completion/guess.h"
#include "solver/scene.h"

/// The simplest form that explains the points: a box, a cylinder, a solid of revolution, or none.
Guess guess_form(Arena* scratch, SeenPoints points, const Visibility* visibility);

/// The share of the block's sides that a camera saw through.
double guess_emptiness(const Guess* guess, const Visibility* visibility);

/// Moves the unseen sides of the guesses out into hidden space: down to what carries them, and part
/// of the way elsewhere. `guesses` is per body; those of bodies that have hulls are not used.
void grow_guesses(Arena* scratch, const Scene* scene, Guess* guesses);

/// The guess as a closed mesh in its own frame.
Mesh guess_mesh(Arena* arena, const Scene* scene, int b, const Guess* guess);

#endif  // ATREST_SOLVER_COMPLETION_COMPLETION_H_
