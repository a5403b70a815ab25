// One body's full shape → its light one.
#ifndef ATREST_SOLVER_LIGHT_SIMPLIFY_H_
#define ATREST_SOLVER_LIGHT_SIMPLIFY_H_

#include "solver/scene.h"

/// Object `b` with the lightest shape that stays near its full one and its points, fitted to those.
/// It is in no group. The scene's own body does not change.
Body light_body(Arena* arena, Arena* scratch, const Scene* scene, int b);

/// The same hulls with few vertices each, and none as a primitive.
Hulls pruned_hulls(Arena* arena, Hulls hulls, Units units);

#endif  // ATREST_SOLVER_LIGHT_SIMPLIFY_H_
