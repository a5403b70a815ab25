// The scenery as one object's registration must avoid it.
#ifndef ATREST_SOLVER_START_OBSTACLES_H_
#define ATREST_SOLVER_START_OBSTACLES_H_

#include "solver/scene.h"

/// The scenery's hulls, or none if body `b` is static. Each slab that the body was seen in front
/// of is solid far behind its face, so that a mesh which reaches through is pushed back, not on.
Hulls obstacles_for(Arena* arena, const Scene* scene, int b);

#endif  // ATREST_SOLVER_START_OBSTACLES_H_
