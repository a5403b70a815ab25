// What is remembered of each object for a later refit.
#ifndef ATREST_SOLVER_TRACKING_MEMORY_H_
#define ATREST_SOLVER_TRACKING_MEMORY_H_

#include "scene/earlier.h"
#include "solver/objective/visibility.h"

/// A sample of what the views show of an object, in the model's frame.
Memory memory_of_views(Arena* arena, Arena* scratch, const Observation* observation,
                       const Visibility* visibility, int object);

/// Per object of `estimate`: what the views show of it, and elsewhere what its entry in `earlier`
/// has. Those entries are in the model's frame, and may be empty; `earlier` may be NULL.
Memory* memories_of(Arena* arena, const Observation* observation, const Estimate* estimate,
                    const Memory* earlier, int threads);

/// A copy under a rigid `pose`, which shares the colours.
Memory memory_transform(Arena* arena, Memory memory, Affine pose);

#endif  // ATREST_SOLVER_TRACKING_MEMORY_H_
