#include "solver/linear/dense.h"

#include <math.h>

static double* matrix_row(const Dense* system, int i) {
  return system->matrix + (size_t)i * (size_t)system->size;
}

Dense dense_create(Arena* arena, int size) {
  return (Dense){size, NEW(arena, double, size* size), NEW(arena, double, size)};
}

void dense_add_row(Dense* system, const double* row, double value, double weight) {
  for (int i = 0; i < system->size; i++) {
    double factor = weight * row[i], *restrict sums = matrix_row(system, i);
    for (int j = 0; j <= i; j++) sums[j] += factor * row[j];
    system->vector[i] -= factor * value;
  }
}

void dense_add_prior(Dense* system, int index, double value, double weight) {
  matrix_row(system, index)[index] += weight;
  system->vector[index] -= weight * value;
}

bool dense_solve(Dense* system) {
  double* x = system->vector;
  // Cholesky's factor L, row by row, and L⁻¹·vector along with it.
  for (int i = 0; i < system->size; i++) {
    double* row = matrix_row(system, i);
    for (int j = 0; j <= i; j++) {
      const double* above = matrix_row(system, j);
      double sum = row[j];
      for (int k = 0; k < j; k++) sum -= row[k] * above[k];
      if (j == i && !(sum > 0)) return false;
      row[j] = j == i ? sqrt(sum) : sum / above[j];
      x[i] = j == i ? x[i] / row[i] : x[i] - row[j] * x[j];
    }
  }
  for (int i = system->size - 1; i >= 0; i--) {
    const double* row = matrix_row(system, i);
    x[i] /= row[i];
    for (int j = 0; j < i; j++) x[j] -= row[j] * x[i];
  }
  return true;
}
