// The linear system of one Levenberg–Marquardt step, H = A + JᵀJ, and its structured solve.
//
// J holds the balance rows, six per body; the Woodbury identity splits them off. In A, each pair's
// friction touches only that pair's vertices, so a Schur complement removes it. CHOLMOD factorises
// the rest.
#ifndef ATREST_SOLVER_ALM_STRUCTURED_H_
#define ATREST_SOLVER_ALM_STRUCTURED_H_

#include "solver/linear/dense.h"
#include "solver/linear/sparse.h"

/// One pair's part of A: over its `count` friction unknowns, and then as many vertices.
typedef struct {
  int count;
  int first_friction;
  int* vertices;  ///< their unknowns
  Dense hessian;
} PairBlock;

static inline int pair_block_unknown(const PairBlock* pair, int k) {
  return k < pair->count ? pair->first_friction + k : pair->vertices[k - pair->count];
}

/// Unknowns are vectors: those of the shapes, then the pairs' friction.
typedef struct {
  int shape_count, size;
  Sparse* shapes;  ///< A, less the pairs' parts
  PairBlock* pairs;
  int pair_count;
  Vec3* gradient;  ///< of A's terms
  Vec3** rows;     ///< J, each with `size` slopes
  double* values;  ///< of J's rows
  int row_count;
} Structured;

/// The step of least cost. It uses up the system. False if that is not positive definite.
bool structured_solve(Arena* scratch, Structured* system, int threads, Vec3* step);

#endif  // ATREST_SOLVER_ALM_STRUCTURED_H_
