// The convex problem behind the force step: the cheapest forces that hold bodies still.
//
//   minimise  Σ cost·z + ½·regularizer·z²  +  ½·penalty·Σ |a body's residual wrench|² / its unit
//
// over the amounts 0 ≤ z ≤ limit of some generators of force. An interior-point method solves it
// with six unknowns per body.
#ifndef ATREST_SOLVER_SEATING_BALANCE_H_
#define ATREST_SOLVER_SEATING_BALANCE_H_

#include "core/arena.h"
#include "geometry/vec.h"

/// A force, and a torque divided by the body's own length, so that both are in newtons.
typedef struct {
  Vec3 force, torque;
} Wrench;

/// A force f at a lever gives its body the wrench (sign·f, arm × f).
typedef struct {
  int body;  ///< negative for none
  double sign;
  Vec3 arm;
} Lever;

typedef struct {
  Vec3 force;  ///< N per unit of z
  double cost, regularizer, limit;
} Generator;

/// Rays that act at the same levers, which are on different bodies.
typedef struct {
  Lever levers[2];
  int first, count;
  double unit;  ///< N; scales its prices, so that light and heavy bodies converge together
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
