// The overlap-free start that the barrier needs.
#ifndef ATREST_SOLVER_ALM_SHRINK_H_
#define ATREST_SOLVER_ALM_SHRINK_H_

#include "solver/scene.h"

/// Shrinks bodies until every gap is at least `gap` wide. False if some still overlap.
bool shrink_apart(Arena* scratch, Scene* scene, double gap);

#endif  // ATREST_SOLVER_ALM_SHRINK_H_
