// Checks the final hulls of each exact shape against the bores, slots and handles of its mesh.
#ifndef ATREST_PIPELINE_BLOCKED_HOLLOWS_H_
#define ATREST_PIPELINE_BLOCKED_HOLLOWS_H_

#include "report/report.h"
#include "solver/solver.h"

/// A warning for each whose hulls miss the user's tolerance, or without one close much of a hollow.
/// A rough mesh is bent by the fit, and given hulls are the user's choice, so neither is checked.
TextList blocked_hollow_warnings(Arena* arena, const Observation* observation,
                                 const Estimate* estimate, SolverOptions options);

#endif  // ATREST_PIPELINE_BLOCKED_HOLLOWS_H_
