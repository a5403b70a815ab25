// What earlier views saw of an object joins what the present ones see.
#ifndef ATREST_SOLVER_START_REMEMBERED_H_
#define ATREST_SOLVER_START_REMEMBERED_H_

#include "solver/scene.h"

/// Body `b`'s points, evenly mixed with its remembered ones where it has none.
SeenPoints with_remembered_points(Arena* arena, const Scene* scene, int b);

#endif  // ATREST_SOLVER_START_REMEMBERED_H_
