// The objective knows no scenery, so a shape whose underside is hidden could sink or grow into the
// table while it is fitted. Here the floor stands in for points on that underside.
#ifndef ATREST_SOLVER_ALIKE_FLOOR_H_
#define ATREST_SOLVER_ALIKE_FLOOR_H_

#include "solver/scene.h"

/// At most kWitnessPoints of the body's points, and points on the floor wherever its underside
/// touches that or reaches into it.
SeenPoints points_with_floor(Arena* arena, const Scene* scene, const Body* body);

/// objective_minimize with those points.
bool fit_on_floor(Arena* scratch, const Scene* scene, Body* body);

#endif  // ATREST_SOLVER_ALIKE_FLOOR_H_
