// Corners of a box that show past an occluder.
#ifndef ATREST_SOLVER_COMPLETION_CORNERS_H_
#define ATREST_SOLVER_COMPLETION_CORNERS_H_

#include "solver/completion/guess.h"
#include "solver/scene.h"

/// A few points far from the rest are left out when a form is fitted. If they lie on a seen face of
/// the box all the same, this moves its unseen sides out to them, as far as there is room.
void grow_to_corners(const Scene* scene, Guess* guesses, int b);

#endif  // ATREST_SOLVER_COMPLETION_CORNERS_H_
