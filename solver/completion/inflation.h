// A shape that is as deep as it is wide: the union of the largest balls that touch an object's
// points from behind. A ball comes out as a ball, and a handle as a rod.
#ifndef ATREST_SOLVER_COMPLETION_INFLATION_H_
#define ATREST_SOLVER_COMPLETION_INFLATION_H_

#include "solver/completion/guess.h"
#include "solver/scene.h"

/// The balls behind `seeds`, in one piece and in the frame of body `b`'s guess. They stay out of
/// empty space, of the scenery, and of the other guesses that are primitives.
Voxels largest_balls(Arena* arena, Arena* scratch, const Scene* scene, const Guess* guesses, int b,
                     SeenPoints seeds);

#endif  // ATREST_SOLVER_COMPLETION_INFLATION_H_
