// Points that are in an object's mask only because the mask spills over its outline.
#ifndef ATREST_SOLVER_COMPLETION_SPILL_H_
#define ATREST_SOLVER_COMPLETION_SPILL_H_

#include "solver/objective/visibility.h"

/// Returns the points without those that continue a surface beside the mask and lie apart from the
/// rest. Where the object touches that surface, its points are kept. `object` is its label in the
/// views.
SeenPoints without_spill(Arena* arena, const Visibility* visibility, SeenPoints points, int object);

#endif  // ATREST_SOLVER_COMPLETION_SPILL_H_
