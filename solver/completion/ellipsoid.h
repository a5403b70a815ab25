// The ellipsoid through an object's points.
#ifndef ATREST_SOLVER_COMPLETION_ELLIPSOID_H_
#define ATREST_SOLVER_COMPLETION_ELLIPSOID_H_

#include "solver/completion/guess.h"

/// Its error is infinite if the points do not curve enough to define one.
Guess guess_ellipsoid(Arena* scratch, SeenPoints points);

#endif  // ATREST_SOLVER_COMPLETION_ELLIPSOID_H_
