// mj_forward with the contact forces from cone_solver.h. The contacts, their softness and the
// accelerations that they aim at are MuJoCo's.
#ifndef ATREST_VALIDATION_QUICK_FORWARD_H_
#define ATREST_VALIDATION_QUICK_FORWARD_H_

#include <mujoco/mujoco.h>

#include "core/arena.h"

/// The model must be as near_pairs.h asks, with an elliptic cone and its islands disabled. Where
/// the interior point method does not converge, MuJoCo's solver takes that step. To be called
/// inside simulator_call.
void quick_forward(Arena* scratch, const mjModel* model, mjData* data);

#endif  // ATREST_VALIDATION_QUICK_FORWARD_H_
