// Fitting a cuboid. Its flat, parallel faces stack and grip better than those of a fitted polytope,
// and they predict the hidden sides better than a bent prior does.
#ifndef ATREST_SOLVER_DECOMPOSITION_CUBOID_H_
#define ATREST_SOLVER_DECOMPOSITION_CUBOID_H_

#include "geometry/hull.h"
#include "solver/start/surface.h"

/// The cuboid nearest to the surface; false if the surface is not much like one.
bool cuboid_fit(Arena* arena, const Surface* surface, Hull* cuboid);

/// The box between two corners in a frame. False if it is flat.
bool cuboid_build(Arena* arena, Mat3 frame, Box box, Hull* cuboid);

#endif  // ATREST_SOLVER_DECOMPOSITION_CUBOID_H_
