// The start of the solver: each object is fitted to its own points, without contacts.
#ifndef ATREST_SOLVER_START_START_H_
#define ATREST_SOLVER_START_START_H_

#include "solver/scene.h"

/// Adds a piece of scenery behind the bodies that the scene has.
void start_scenery(Arena* arena, const Scenery* piece, Scene* scene);

/// Fills in a scene that has its options: what the cameras saw and every body, all in
/// `arena`.
bool start_scene(Arena* arena, Arena* scratch, const Observation* observation, Scene* scene,
                 Error* error);

#endif  // ATREST_SOLVER_START_START_H_
