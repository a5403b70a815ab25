// Small dense least-squares problems, by their normal equations.
#ifndef ATREST_SOLVER_LINEAR_DENSE_H_
#define ATREST_SOLVER_LINEAR_DENSE_H_

#include "core/arena.h"

typedef struct {
  int size;
  double* matrix;  ///< by rows; only the lower triangle is used
  double* vector;
} Dense;

Dense dense_create(Arena* arena, int size);

/// Adds weight·(value + row·x)² to the cost.
void dense_add_row(Dense* system, const double* row, double value, double weight);

/// Adds weight·(value + x[index])² to the cost.
void dense_add_prior(Dense* system, int index, double value, double weight);

/// Leaves the x of least cost in `vector`, and spoils the matrix. False if it is singular.
bool dense_solve(Dense* system);

#endif  // ATREST_SOLVER_LINEAR_DENSE_H_
