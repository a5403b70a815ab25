// Sparse linear least squares with one-sided terms, in blocks that share a few unknowns. Each block
// is factorised alone, and only the shared unknowns are solved for together.
#ifndef ATREST_SOLVER_LINEAR_LEAST_SQUARES_H_
#define ATREST_SOLVER_LINEAR_LEAST_SQUARES_H_

#include "solver/linear/terms.h"

/// Its rows and springs alone must fix all of its unknowns, the shared ones too.
typedef struct {
  const Terms* terms;
  int size;           ///< its unknowns: its own, and then the shared ones
  int border;         ///< how many are shared
  const int* shared;  ///< for each of those, its number among all shared unknowns
  Vec3* x;            ///< receives the solution
} Block;

typedef struct {
  int max_solves;
  double tolerance;  ///< a bound counts as met when a step leaves it this near its side
  int threads;
} SolveLimits;

/// Minimises the cost of all blocks, by Newton's method from x = 0. Returns the number of linear
/// solves, or 0 if the problem is singular.
int least_squares(Arena* scratch, const Block* blocks, int count, SolveLimits limits);

#endif  // ATREST_SOLVER_LINEAR_LEAST_SQUARES_H_
