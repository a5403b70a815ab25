// Minimises one subproblem by Levenberg–Marquardt, with a damping for each body. Between those
// corrector steps, predictor steps narrow the clamps and close the gaps with them.
#ifndef ATREST_SOLVER_ALM_MINIMIZE_H_
#define ATREST_SOLVER_ALM_MINIMIZE_H_

#include "solver/alm/subproblem.h"

typedef struct {
  int max_solves;
  double clamp;       ///< m; wider ones narrow to this while their bodies are near balance
  double tolerance;   ///< it may end once the residuals are under this, in weights
  double small_gain;  ///< and a step gains less than this per body
  double least_damping;
} Goal;

/// It never steps through an overlap, and updates λ with each step. Returns the number of linear
/// solves.
int subproblem_minimize(Arena* arena, Subproblem* s, Goal goal);

#endif  // ATREST_SOLVER_ALM_MINIMIZE_H_
