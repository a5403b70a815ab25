// The sparse Cholesky factor of a matrix of 3×3 blocks. sparse.h is the interface for other files.
#ifndef ATREST_GEOMETRY_SPARSE_CHOLESKY_H_
#define ATREST_GEOMETRY_SPARSE_CHOLESKY_H_

#include "geometry/sparse/elimination.h"

typedef struct {
  Elimination plan;
  double* values;  ///< the panels; the diagonal holds reciprocals
  Vec3* placed;    ///< a vector in the order of elimination
  Vec3* work;      ///< room for the rows of one panel
  int* targets;    ///< likewise
} Cholesky;

Cholesky cholesky_create(Arena* arena, Elimination plan);

/// Eliminates all but the border. False if that part is not positive definite.
bool cholesky_factorize(Cholesky* factor, const SparseBlock* blocks);

/// A block of what the elimination left on the border, with `row` at least `column`.
Mat3 cholesky_complement(const Cholesky* factor, int row, int column);

/// The two substitutions, on `placed`. The first leaves the complement's right side on the border,
/// and the second expects the solution there.
void cholesky_forward(Cholesky* factor);
void cholesky_backward(Cholesky* factor);

#endif  // ATREST_GEOMETRY_SPARSE_CHOLESKY_H_
