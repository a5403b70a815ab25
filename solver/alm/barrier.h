// The separating-plane barrier between two hulls, with its plane (n, d) minimised out:
//
//   Ψ = min over n, d of  B(1 − |n|) + Σ B(−n·X − d) + Σ B(n·X′ + d)
//
// B is −log in the plain form. In the clamped form it is −(1 − t)²·log t, where t = s / clamp, and
// zero from t = 1 on. Forces here are per unit of μ.
#ifndef ATREST_SOLVER_ALM_BARRIER_H_
#define ATREST_SOLVER_ALM_BARRIER_H_

#include "core/arena.h"
#include "geometry/vec.h"

typedef struct {
  Vec3* points;  ///< the vertices of the hull below the plane, then those of the hull above
  int count, below;
  double clamp;   ///< m; INFINITY for the plain form
  bool is_fixed;  ///< the plane is a face of a frozen hull, whose vertices are left out
  Vec3 origin;    ///< near the contact; `plane` is measured from here
  Plane plane;    ///< its normal is shorter than 1, unless it is fixed
} Barrier;

/// The gap beyond which a clamped barrier between two hulls is zero.
double barrier_range(double clamp);

/// Moves the plane to its minimum. False if the hulls overlap.
bool barrier_minimize(Barrier* barrier);

double barrier_potential(const Barrier* barrier);

/// Whether vertex `k` feels the barrier.
bool barrier_acts_on(const Barrier* barrier, int k);

/// The force on vertex `k`: f⊥ = −∂Ψ/∂X, plus the friction f∥ = f⊥ × slip.
Vec3 barrier_force(const Barrier* barrier, int k, Vec3 slip);

/// Derivatives, with the plane following, over `count` vertices on which the barrier acts.
typedef struct {
  Mat3* by_point;  ///< [i·count + j]: of force i by vertex j; minus Ψ's Hessian if nothing slips
  Mat3* by_slip;   ///< [i]: of force i by its own slip
  Mat3* normal;    ///< [j]: of the plane's normal by vertex j
} BarrierSlopes;

/// `slips` is per vertex of the barrier; `active` must list all on which it acts.
BarrierSlopes barrier_slopes(Arena* arena, const Barrier* barrier, const Vec3* slips,
                             const int* active, int count);

#endif  // ATREST_SOLVER_ALM_BARRIER_H_
