// Adds many full rows to a Dense system, several times as fast as dense_add_row. Their products are
// summed in floats, which is exact enough for a step of an iteration.
#ifndef ATREST_SOLVER_LINEAR_DENSE_BATCH_H_
#define ATREST_SOLVER_LINEAR_DENSE_BATCH_H_

#include "geometry/lanes.h"
#include "solver/linear/dense.h"

enum { BATCH_ROWS = 64, BATCH_BLOCKS = 11, BATCH_MOST_UNKNOWNS = BATCH_BLOCKS * LANES - 1 };

typedef struct {
  Dense* system;
  int count;
  float rows[BATCH_ROWS][BATCH_BLOCKS * LANES];  ///< each is followed by its value
} DenseBatch;

static inline void dense_batch_start(DenseBatch* batch, Dense* system) {
  batch->system = system;
  batch->count = 0;
}

/// As dense_add_row. The row may not reach the system until the next flush.
void dense_batch_add(DenseBatch* batch, const double* row, double value, double weight);

void dense_batch_flush(DenseBatch* batch);

#endif  // ATREST_SOLVER_LINEAR_DENSE_BATCH_H_
