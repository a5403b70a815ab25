// The terms of a linear least-squares problem over unknowns that are vectors.
#ifndef ATREST_SOLVER_LINEAR_TERMS_H_
#define ATREST_SOLVER_LINEAR_TERMS_H_

#include "core/arena.h"
#include "geometry/sparse/sparse.h"
#include "geometry/vec.h"

enum { TERM_MAX_UNKNOWNS = 8 };

/// Costs weight·r², with the number r = value + Σ slope[k]·x[unknown[k]].
typedef struct {
  int count;
  int unknown[TERM_MAX_UNKNOWNS];
  Vec3 slope[TERM_MAX_UNKNOWNS];
  double value, weight;
  int match;  ///< above 0, names the point that it matches, from one set of terms to the next
} Row;

/// Costs weight·|r|², with the vector r = value + Σ factor[k]·x[unknown[k]].
typedef struct {
  int count;
  int unknown[TERM_MAX_UNKNOWNS];
  double factor[TERM_MAX_UNKNOWNS];
  Vec3 value;
  double weight;
} Spring;

/// No term names an unknown twice.
typedef struct {
  LIST(Row) rows;
  LIST(Row) bounds;  ///< these cost only while r < 0
  LIST(Spring) springs;
} Terms;

static inline void row_add(Row* row, int unknown, Vec3 slope) {
  row->unknown[row->count] = unknown;
  row->slope[row->count++] = slope;
}

static inline double row_at(const Row* row, const Vec3* x) {
  double value = row->value;
  for (int k = 0; k < row->count; k++) value += dot(row->slope[k], x[row->unknown[k]]);
  return value;
}

static inline Vec3 spring_at(const Spring* spring, const Vec3* x) {
  Vec3 value = spring->value;
  for (int k = 0; k < spring->count; k++)
    value = add_scaled(value, x[spring->unknown[k]], spring->factor[k]);
  return value;
}

/// The cost of the rows and springs at `x`.
double terms_cost(const Terms* terms, const Vec3* x);

/// Adds half the Hessian of that cost, and half its gradient at `x`.
void terms_linearize(const Terms* terms, const Vec3* x, Sparse* hessian, Vec3* gradient);

/// The same for one row, with another value and weight than its own.
void row_linearize(const Row* row, double value, double weight, Sparse* hessian, Vec3* gradient);

#endif  // ATREST_SOLVER_LINEAR_TERMS_H_
