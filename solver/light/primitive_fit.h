// Finds the primitive that a convex hull is, if it is one.
#ifndef ATREST_SOLVER_LIGHT_PRIMITIVE_FIT_H_
#define ATREST_SOLVER_LIGHT_PRIMITIVE_FIT_H_

#include "geometry/primitive.h"

/// Sets `fitted` to the hull of the primitive that lies nearest to the surface of `hull`. False if
/// every kind differs from it by more than `tolerance`, in metres, allows.
bool primitive_fit(Arena* arena, const Hull* hull, double tolerance, Hull* fitted);

#endif  // ATREST_SOLVER_LIGHT_PRIMITIVE_FIT_H_
