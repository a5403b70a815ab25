// The options that the solver's tests start from.
#ifndef ATREST_TESTS_SOLVER_OPTIONS_H_
#define ATREST_TESTS_SOLVER_OPTIONS_H_

#include "solver/solver.h"

static const SolverOptions kSolverOptions = {
    .max_hulls = 26, .cone_share = 0.65, .tilt = 3 * M_PI / 180};

#endif  // ATREST_TESTS_SOLVER_OPTIONS_H_
