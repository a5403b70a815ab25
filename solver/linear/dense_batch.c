#include "solver/linear/dense_batch.h"

#include <string.h>

#include "core/kernel.h"

// The diagonal is raised by this share, so that rounding cannot make the matrix indefinite.
static const double kDamping = 2e-6;

// Adds the products of two blocks of columns to the system.
LANE_FUNCTION void add_products(const DenseBatch* batch, int first_row, int first_column) {
  Lanes sums[LANES] = {0};
  for (int r = 0; r < batch->count; r++) {
    const Lanes columns = lanes_load(&batch->rows[r][first_column]);
    for (int k = 0; k < LANES; k++) sums[k] += batch->rows[r][first_row + k] * columns;
  }
  float products[LANES][LANES];
  memcpy(products, sums, sizeof products);
  const Dense* system = batch->system;
  for (int i = first_row; i < imin(first_row + LANES, system->size + 1); i++) {
    const float* own = products[i - first_row];
    const int count = imin(LANES, imin(i + 1, system->size) - first_column);
    if (i == system->size) {
      for (int k = 0; k < count; k++) system->vector[first_column + k] -= own[k];
      continue;
    }
    double* row = system->matrix + (size_t)i * (size_t)system->size;
    for (int k = 0; k < count; k++) row[first_column + k] += own[k];
    if (first_row == first_column) row[i] += kDamping * own[i - first_row];
  }
}

VECTOR_KERNEL void dense_batch_flush(DenseBatch* batch) {
  for (int i = 0; i <= batch->system->size; i += LANES)
    for (int j = 0; j <= i; j += LANES) add_products(batch, i, j);
  batch->count = 0;
}

VECTOR_KERNEL void dense_batch_add(DenseBatch* batch, const double* row, double value,
                                   double weight) {
  const int size = batch->system->size;
  const double root = sqrt(weight);
  float* own = batch->rows[batch->count++];
  memset(own + size / LANES * LANES, 0, sizeof(Lanes));
  for (int i = 0; i < size; i++) own[i] = (float)(root * row[i]);
  own[size] = (float)(root * value);
  if (batch->count == BATCH_ROWS) dense_batch_flush(batch);
}
