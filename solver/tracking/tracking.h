// Which of the present objects each earlier one is, and where it has gone.
#ifndef ATREST_SOLVER_TRACKING_TRACKING_H_
#define ATREST_SOLVER_TRACKING_TRACKING_H_

#include "scene/earlier.h"
#include "scene/observation.h"

/// A Track for each earlier object. With `by_name`, an object is only ever its namesake.
Track* track_objects(Arena* arena, const Observation* observation, EarlierObjects earlier,
                     bool by_name, int threads);

#endif  // ATREST_SOLVER_TRACKING_TRACKING_H_
