// Registration: robust point-to-plane ICP of a roughly placed prior mesh to an object's points.
#ifndef ATREST_SOLVER_START_REGISTRATION_H_
#define ATREST_SOLVER_START_REGISTRATION_H_

#include "core/arena.h"
#include "solver/decomposition/decomposition.h"
#include "solver/objective/visibility.h"
#include "solver/start/surface.h"
#include "solver/start/warp.h"

typedef struct {
  SeenPoints points;
  const Visibility* visibility;
  Hulls scenery;  ///< may be empty
  bool is_rigid;  ///< the surface may only turn and shift
} Target;

/// Moves, scales, stretches and bends `surface`, in place, onto the points, out of empty space and
/// out of the scenery. The warp is rigid if only a very different size fits at all, and poorly.
Warp register_surface(Arena* scratch, Surface* surface, Target target);

/// The mean loss after a short registration from nearby, without a bend, and the map that gives it.
double registration_cost(Arena* scratch, const Surface* surface, Target target, Affine* map);

#endif  // ATREST_SOLVER_START_REGISTRATION_H_
