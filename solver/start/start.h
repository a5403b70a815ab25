// From one object's prior and points to a body that fits them, as if it were alone on the support.
#ifndef ATREST_SOLVER_START_START_H_
#define ATREST_SOLVER_START_START_H_

#include "solver/scene.h"

/// Starts every body of the scene. They live in `arena`.
bool start_bodies(Arena* arena, Arena* scratch, const Observation* observation, Scene* scene,
                  Error* error);

#endif  // ATREST_SOLVER_START_START_H_
