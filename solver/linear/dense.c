#include "solver/linear/dense.h"

#include <math.h>

#include "core/kernel.h"

static double* matrix_row(const Dense* system, int i) {
  return system->matrix + (size_t)i * (size_t)system->size;
}

Dense dense_create(Arena* arena, int size) {
  return (Dense){size, NEW(arena, double, size* size), NEW(arena, double, size)};
}

VECTOR_KERNEL void dense_add_row(Dense* system, const double* row, double value, double weight) {
  for (int i = 0; i < system->size; i++) {
    if (row[i] == 0) continue;
    double factor = weight * row[i], *restrict sums = matrix_row(system, i);
    for (int j = 0; j <= i; j++) sums[j] += factor * row[j];
    system->vector[i] -= factor * value;
  }
}

void dense_add_prior(Dense* system, int index, double value, double weight) {
  matrix_row(system, index)[index] += weight;
  system->vector[index] -= weight * value;
}

// In four sums, which the compiler can turn into vector instructions.
static double inner(const double* a, const double* b, int count) {
  double sums[4] = {0};
  int k = 0;
  for (; k + 4 <= count; k += 4)
    for (int lane = 0; lane < 4; lane++) sums[lane] += a[k + lane] * b[k + lane];
  for (; k < count; k++) sums[0] += a[k] * b[k];
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

VECTOR_KERNEL bool dense_eliminate(Dense* system, int count) {
  for (int i = 0; i < system->size; i++) {
    double* row = matrix_row(system, i);
    for (int j = 0; j <= i; j++) {
      const double* above = matrix_row(system, j);
      row[j] -= inner(row, above, imin(j, count));
      if (j >= count) continue;
      if (j == i && !(row[j] > 0)) return false;
      row[j] = j == i ? sqrt(row[j]) : row[j] / above[j];
    }
  }
  return true;
}

void dense_forward(const Dense* system, int count, double* x) {
  for (int i = 0; i < system->size; i++) {
    const double* row = matrix_row(system, i);
    x[i] -= inner(row, x, imin(i, count));
    if (i < count) x[i] /= row[i];
  }
}

void dense_backward(const Dense* system, int count, double* x) {
  for (int i = system->size - 1; i >= 0; i--) {
    const double* row = matrix_row(system, i);
    if (i < count) x[i] /= row[i];
    const double known = x[i];
    for (int j = 0; j < imin(i, count); j++) x[j] -= row[j] * known;
  }
}

bool dense_solve(Dense* system) {
  if (!dense_eliminate(system, system->size)) return false;
  dense_forward(system, system->size, system->vector);
  dense_backward(system, system->size, system->vector);
  return true;
}

Mat3 dense_block(const Dense* system, int row, int column) {
  double values[9];
  for (int k = 0; k < 9; k++) {
    int i = 3 * row + k % 3, j = 3 * column + k / 3;
    values[k] = matrix_row(system, imax(i, j))[imin(i, j)];
  }
  return (Mat3){{values[0], values[1], values[2]},
                {values[3], values[4], values[5]},
                {values[6], values[7], values[8]}};
}
