// A view for clouds that came without a camera, so that they too tell of empty space.
#ifndef ATREST_SOLVER_OBJECTIVE_CLOUD_VIEW_H_
#define ATREST_SOLVER_OBJECTIVE_CLOUD_VIEW_H_

#include "core/arena.h"
#include "scene/observation.h"

/// All points as seen from the viewpoint, with pixels wide enough that surfaces have no holes.
View cloud_view(Arena* arena, const Observation* observation);

#endif  // ATREST_SOLVER_OBJECTIVE_CLOUD_VIEW_H_
