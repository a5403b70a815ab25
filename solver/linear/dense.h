// Small dense least-squares problems, by their normal equations.
#ifndef ATREST_SOLVER_LINEAR_DENSE_H_
#define ATREST_SOLVER_LINEAR_DENSE_H_

#include "core/arena.h"
#include "geometry/vec.h"

typedef struct {
  int size;
  double* matrix;  ///< by rows; only the lower triangle is used
  double* vector;
} Dense;

Dense dense_create(Arena* arena, int size);

/// Adds weight·(value + row·x)² to the cost.
void dense_add_row(Dense* system, const double* row, double value, double weight);

/// The same for a row that has `count` entries, at ascending `indices`.
static inline void dense_add_entries(Dense* system, const int* indices, const double* entries,
                                     int count, double value, double weight) {
  for (int i = 0; i < count; i++) {
    double* sums = system->matrix + (size_t)indices[i] * (size_t)system->size;
    for (int j = 0; j <= i; j++) sums[indices[j]] += weight * entries[i] * entries[j];
    system->vector[indices[i]] -= weight * entries[i] * value;
  }
}

/// Adds weight·(value + x[index])² to the cost.
void dense_add_prior(Dense* system, int index, double value, double weight);

/// Leaves the x of least cost in `vector`, and spoils the matrix. False if it is singular.
bool dense_solve(Dense* system);

/// Cholesky's factor of the first `count` unknowns, in place. The rest of the matrix becomes their
/// Schur complement. False if they are singular.
bool dense_eliminate(Dense* system, int count);

/// The two halves of a solve with that factor. Between them, solve for the rest of `x` with the
/// Schur complement.
void dense_forward(const Dense* system, int count, double* x);
void dense_backward(const Dense* system, int count, double* x);

/// The 3×3 block at (row, column), on or below the diagonal, counted in blocks.
Mat3 dense_block(const Dense* system, int row, int column);

#endif  // ATREST_SOLVER_LINEAR_DENSE_H_
