// A seated scene as an Estimate: each body in its own frame, with its fit and any Fault.
#ifndef ATREST_SOLVER_RESULT_H_
#define ATREST_SOLVER_RESULT_H_

#include "scene/estimate.h"
#include "solver/seating/seating.h"

Estimate estimate_of(Arena* arena, const Scene* scene, const Seating* seating);

#endif  // ATREST_SOLVER_RESULT_H_
