// Signs that a step is too long. They are warnings: they fail no suite.
#ifndef ATREST_VALIDATION_STEP_FLAGS_H_
#define ATREST_VALIDATION_STEP_FLAGS_H_

#include "validation/settle.h"

/// Warns of contact time constants under twice the step.
void flag_time_constants(Arena* arena, const mjModel* model, Validation* validation);

/// Fills in the travels, and warns of bodies that go farther in one step than their thinnest hull
/// is thick: at the speed of the drop, or at their top speed in `bodies` if that is more.
bool flag_travel(Arena* arena, const TestedModel* tested, const SettledBody* bodies,
                 Validation* validation, Error* error);

#endif  // ATREST_VALIDATION_STEP_FLAGS_H_
