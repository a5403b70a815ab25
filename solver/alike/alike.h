// Objects that look alike, or are declared to be alike, get one shape:
//
//   1. From the best seen object down, each is compared with the few most similar models
//      (look.c, pairing.c). One that agrees with none becomes a model itself.
//   2. A model's shape is fitted to all that follow it (pooling.c), unless it is exact or comes
//      from an earlier Estimate.
//   3. Each of them takes that shape, unless the scene speaks against it (objection.c).
#ifndef ATREST_SOLVER_ALIKE_ALIKE_H_
#define ATREST_SOLVER_ALIKE_ALIKE_H_

#include "solver/scene.h"

/// Every object must have been started. `arenas` is per object.
void share_shapes(Arena* scratch, Scene* scene, Arena** arenas);

#endif  // ATREST_SOLVER_ALIKE_ALIKE_H_
