// MuJoCo's problem for the contact forces of one step, with elliptic cones, solved by an interior
// point method. MuJoCo's own Newton method needs one iteration for a pile at rest, but up to a
// hundred for a stiff one that slides. This takes about eight for either.
#ifndef ATREST_VALIDATION_CONE_SOLVER_H_
#define ATREST_VALIDATION_CONE_SOLVER_H_

#include "geometry/sparse/levers.h"

/// Its vectors have the normal component first. The other two are scaled by the friction, so that a
/// force must lie in the cone x ≥ |(y, z)|. The acceleration `offset + Aᵀ·(the bodies') +
/// softness·force` must lie there too, and at a right angle to the force.
typedef struct {
  Lever levers[2];
  Mat3 frame;     ///< takes such a force into the world
  Vec3 offset;    ///< the acceleration without any contact, less the one that MuJoCo aims at
  Vec3 softness;  ///< per component
  double mass;    ///< about what the contact moves
  Vec3 force;     ///< the result
} Cone;

typedef struct {
  double mass;
  Mat3 inertia;  ///< in the world, about the point that the levers start from
} Inertia;

/// False if the arithmetic broke down.
bool cones_solve(Arena* scratch, const Inertia* bodies, int body_count, Cone* cones, int count);

#endif  // ATREST_VALIDATION_CONE_SOLVER_H_
