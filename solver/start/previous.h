// Starting an object from an earlier Estimate, in place of its prior.
#ifndef ATREST_SOLVER_START_PREVIOUS_H_
#define ATREST_SOLVER_START_PREVIOUS_H_

#include "solver/scene.h"

/// The object of the same name in the options' `previous`; NULL if there is none.
const EstimatedBody* previous_body(const Scene* scene, int b);

/// Whether the options say that the shape of object `b` in `previous` is right.
bool starts_rigid(const Scene* scene, int b);

/// Whether the options ask that object `b` stay as it was in `previous`.
bool starts_frozen(const Scene* scene, int b);

/// Gives object `b` its earlier hulls, densities and margin. The hulls are also its prior.
void start_from_previous(Arena* arena, const Scene* scene, int b);

#endif  // ATREST_SOLVER_START_PREVIOUS_H_
