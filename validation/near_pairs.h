// A broad phase for scenes that hardly move. Two geoms cannot touch before their bodies have
// travelled as far as the gap between them, so most pairs need no test for many steps. The rest are
// given to MuJoCo as explicit pairs, and it finds the same contacts as it would by itself.
#ifndef ATREST_VALIDATION_NEAR_PAIRS_H_
#define ATREST_VALIDATION_NEAR_PAIRS_H_

#include <mujoco/mujoco.h>

#include "core/arena.h"

typedef struct NearPairs NearPairs;

/// Gives `model` its own collision masks and pairs. It must be as atrest writes one: its bodies are
/// free or fixed children of the world, and its geoms have default masks, margins and priorities.
NearPairs* near_pairs_create(Arena* arena, mjModel* model);

/// Sets the model's pairs for the state in `data`. To be called inside simulator_call.
void near_pairs_update(NearPairs* near, mjData* data);

#endif  // ATREST_VALIDATION_NEAR_PAIRS_H_
