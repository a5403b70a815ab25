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
void sparse_add(Sparse* matrix, int row, int column, Mat3 block);

/// Remembers the values, or returns to those remembered; zeros if there are none.
void sparse_save(Sparse* matrix);
void sparse_restore(Sparse* matrix);

void sparse_multiply(const Sparse* matrix, const Vec3* x, Vec3* product);

/// False if the matrix is not positive definite.
bool sparse_factorize(Sparse* matrix);

/// Replaces `x` by the last factorised matrix's inverse times `x`.
void sparse_solve(Sparse* matrix, Vec3* x);

#endif  // ATREST_SOLVER_LINEAR_SPARSE_H_
