// A symmetric positive definite matrix of 3×3 blocks.
#ifndef ATREST_GEOMETRY_SPARSE_SPARSE_H_
#define ATREST_GEOMETRY_SPARSE_SPARSE_H_

#include "core/arena.h"
#include "geometry/vec.h"

typedef struct Sparse Sparse;

/// `size` blocks square, all zero. The last `border` unknowns are not eliminated.
Sparse* sparse_create(Arena* arena, int size, int border);

/// Adds `block` at (row, column), and its transpose at (column, row) unless that is the same place.
/// The first factorisation fixes which blocks exist: touch each one before it, if only with zeros.
void sparse_add(Sparse* m, int row, int column, Mat3 block);

/// Adds weight·v·vᵀ, for the vector v that has `parts` at `unknowns`, which all differ.
void sparse_add_outer(Sparse* m, int count, const int* unknowns, const Vec3* parts, double weight);

/// Adds weight·Fᵀ·F, for the block row F that has these multiples of the identity at `unknowns`.
void sparse_add_isotropic(Sparse* m, int count, const int* unknowns, const double* factors,
                          double weight);

/// A block on or above the diagonal.
typedef struct {
  int row, column;
  Mat3 value;
} SparseBlock;

const SparseBlock* sparse_blocks(const Sparse* m, int* count);

/// Remembers the values, or returns to those remembered; zeros if there are none.
void sparse_save(Sparse* m);
void sparse_restore(Sparse* m);

void sparse_multiply(const Sparse* m, const Vec3* x, Vec3* product);

/// False if the matrix without its border is not positive definite.
bool sparse_factorize(Sparse* m);

/// Replaces `x` by the last factorised matrix's inverse times `x`. It must have no border.
void sparse_solve(Sparse* m, Vec3* x);

/// A block of the Schur complement that the last factorisation left on the border. Its rows and
/// columns count from the border's first.
Mat3 sparse_complement(const Sparse* m, int row, int column);

/// The two halves of a solve whose border is shared with other matrices. The first replaces the
/// border of the right side `x` by the complement's right side. Once the caller has put the
/// border's solution there, the second fills in the rest.
void sparse_condense(Sparse* m, Vec3* x);
void sparse_expand(Sparse* m, Vec3* x);

#endif  // ATREST_GEOMETRY_SPARSE_SPARSE_H_
