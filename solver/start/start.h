// From one object's prior and points to a body that fits them, as if it were alone on the support.
#ifndef ATREST_SOLVER_START_START_H_
#define ATREST_SOLVER_START_START_H_

#include "solver/scene.h"

/// Fills in a scene that has its options: the support, the visibility and every body, all in
/// `arena`.
bool start_scene(Arena* arena, Arena* scratch, const Observation* observation, Scene* scene,
                 Error* error);

#endif  // ATREST_SOLVER_START_START_H_
