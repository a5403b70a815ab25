// A masked pixel without a depth still lies on its object, as on glass or shiny metal.
#ifndef ATREST_SOLVER_COMPLETION_UNREAD_H_
#define ATREST_SOLVER_COMPLETION_UNREAD_H_

#include "solver/completion/guess.h"
#include "solver/scene.h"

/// Moves unseen sides of body `b`'s guess out, as far as that covers more of those pixels.
void grow_to_silhouette(const Scene* scene, Guess* guesses, int b);

#endif  // ATREST_SOLVER_COMPLETION_UNREAD_H_
