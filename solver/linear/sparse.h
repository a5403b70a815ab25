// A symmetric positive definite matrix of 3×3 blocks, factorised by CHOLMOD.
#ifndef ATREST_SOLVER_LINEAR_SPARSE_H_
#define ATREST_SOLVER_LINEAR_SPARSE_H_

#include "core/arena.h"
#include "geometry/vec.h"

typedef struct Sparse Sparse;

/// `size` blocks square, all zero.
Sparse* sparse_create(Arena* arena, int size);

/// Adds `block` at (row, column), and its transpose at (column, row) unless that is the same place.
/// The first factorisation fixes which blocks exist: touch each one before it, if only with zeros.
void sparse_add(Sparse* m, int row, int column, Mat3 block);

/// A block on or above the diagonal.
typedef struct {
  int row, column;
  Mat3 value;
} SparseBlock;

int sparse_block_count(const Sparse* m);
SparseBlock sparse_block(const Sparse* m, int index);

/// Remembers the values, or returns to those remembered; zeros if there are none.
void sparse_save(Sparse* m);
void sparse_restore(Sparse* m);

void sparse_multiply(const Sparse* m, const Vec3* x, Vec3* product);

/// False if the matrix is not positive definite.
bool sparse_factorize(Sparse* m);

/// Replaces `x` by the last factorised matrix's inverse times `x`.
void sparse_solve(Sparse* m, Vec3* x);

#endif  // ATREST_SOLVER_LINEAR_SPARSE_H_
