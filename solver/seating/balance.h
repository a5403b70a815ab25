// The convex problem behind the force step: the cheapest forces that hold bodies still. balance.c
// states it.
#ifndef ATREST_SOLVER_SEATING_BALANCE_H_
#define ATREST_SOLVER_SEATING_BALANCE_H_

#include "core/arena.h"
#include "geometry/sparse/levers.h"

/// A force, and a torque divided by the body's own length, so that both are in newtons.
typedef struct {
  Vec3 force, torque;
} Wrench;

static inline double wrench_size(Wrench wrench) {
  return sqrt(norm2(wrench.force) + norm2(wrench.torque));
}

/// A direction in which force may act, such as one edge of a friction pyramid.
typedef struct {
  Vec3 force;  ///< N per unit of z
  double cost, regularizer;
  double limit;  ///< finite for all of a group, or for none
} Generator;

/// The generators of one contact. They share its two levers, which are on different bodies.
typedef struct {
  Lever levers[2];
  int first, count;
  double unit;  ///< N; scales its costs, so that light and heavy bodies converge together
} ForceGroup;

typedef struct {
  int body_count;
  const Wrench* loads;  ///< gravity on each body
  const double* units;  ///< N; per body, the size of the forces on it
  double penalty;
  LIST(ForceGroup) groups;
  LIST(Generator) generators;
} Balance;

/// Writes each generator's amount, and each body's residual.
void balance_solve(Arena* scratch, const Balance* problem, double* amounts, Wrench* residuals);

#endif  // ATREST_SOLVER_SEATING_BALANCE_H_
