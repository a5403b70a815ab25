// The convex problem behind the force step: the cheapest forces that hold bodies still.
//
//   minimise  Σ price·z + ½·spread·z²  +  ½·stiffness·Σ |a body's residual wrench|² / its unit
//
// over the amounts 0 ≤ z ≤ limit of some rays of force. An interior-point method solves it with six
// unknowns per body.
#ifndef ATREST_SOLVER_SEATING_BALANCE_H_
#define ATREST_SOLVER_SEATING_BALANCE_H_

#include "core/arena.h"
#include "geometry/vec.h"

/// A force, and a torque divided by the body's own length, so that both are in newtons.
typedef struct {
  Vec3 force, torque;
} Wrench;

/// A force f at a handle gives its body the wrench (sign·f, arm × f).
typedef struct {
  int body;  ///< negative for none
  double sign;
  Vec3 arm;
} Handle;

typedef struct {
  Vec3 force;  ///< N per unit of z
  double price, spread, limit;
} Ray;

/// Rays that act at the same handles, which are on different bodies.
typedef struct {
  Handle handles[2];
  int first, count;
  double unit;  ///< N; scales its prices, so that light and heavy bodies converge together
} Bundle;

typedef struct {
  int body_count;
  const Wrench* loads;  ///< gravity on each body
  const double* units;  ///< N; per body, the size of the forces on it
  double stiffness;
  LIST(Bundle) bundles;
  LIST(Ray) rays;
} Balance;

/// Writes each ray's amount, and each body's residual.
void balance_solve(Arena* scratch, const Balance* problem, double* amounts, Wrench* residuals);

#endif  // ATREST_SOLVER_SEATING_BALANCE_H_
