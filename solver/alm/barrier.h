// The separating-plane barrier between two hulls, with its plane (n, d) minimised out:
//
//   Ψ = min over n, d of  B(1 − |n|) + Σ B(−n·X − d) + Σ B(n·X′ + d)
//
// B is the clamped logarithm −(1 − t)²·log t, where t = s / clamp, and zero from t = 1 on. Forces
// here are per unit of μ.
#ifndef ATREST_SOLVER_ALM_BARRIER_H_
#define ATREST_SOLVER_ALM_BARRIER_H_

#include <stdbool.h>

#include "geometry/vec.h"

typedef struct {
  Vec3* points;  ///< the vertices of the hull below the plane, then those of the hull above
  int count, below;
  double clamp;   ///< m
  bool is_fixed;  ///< the plane is a face of a frozen hull, whose vertices are left out
  Vec3 origin;    ///< near the contact; `plane` is measured from here
  Plane plane;    ///< its normal is shorter than 1, unless it is fixed
} Barrier;

/// The gap beyond which the barrier between two hulls is zero.
double barrier_range(double clamp);

/// Moves the plane to its minimum. False if the hulls overlap.
bool barrier_minimize(Barrier* barrier);

double barrier_potential(const Barrier* barrier);

/// What one vertex feels. Both are zero beyond the clamp.
typedef struct {
  double push;       ///< f⊥ = −∂Ψ/∂X is this times the plane's normal
  double stiffness;  ///< B″: how fast `push` falls as n·X + d rises
} Repulsion;

Repulsion barrier_repulsion(const Barrier* barrier, int k);

/// The inverse of the Hessian in (n, d), from which follows how the plane moves with the vertices.
typedef struct {
  double rows[4][4];
} PlaneCompliance;

/// Zero for a fixed plane.
PlaneCompliance barrier_compliance(const Barrier* barrier);

/// The gradients of (n, d) by vertex `k`, by the implicit function theorem.
void barrier_follow(const Barrier* barrier, const PlaneCompliance* compliance, int k,
                    Repulsion repulsion, Vec3 slopes[4]);

#endif  // ATREST_SOLVER_ALM_BARRIER_H_
