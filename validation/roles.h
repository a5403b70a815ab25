// The part that each free body plays in a model that anyone may have made. `fit` needs none of
// this.
#ifndef ATREST_VALIDATION_ROLES_H_
#define ATREST_VALIDATION_ROLES_H_

#include "simulator/simulator.h"
#include "validation/tested_model.h"

/// As tested_model_create. It also finds the markers and the bodies that are held, and stops the
/// conveyors. What the user should know of that is added to `warnings`.
bool tested_model_with_roles(Arena* arena, const mjModel* model, ValidateOptions options,
                             TestedModel* tested, Warnings* warnings, Error* error);

#endif  // ATREST_VALIDATION_ROLES_H_
