// Lays a roughly placed prior over what was seen.
#ifndef ATREST_SOLVER_START_REGISTRATION_H_
#define ATREST_SOLVER_START_REGISTRATION_H_

#include "core/arena.h"
#include "solver/objective/sight.h"
#include "solver/start/surface.h"

/// Moves, scales, stretches and bends `surface`, in place, onto the points, out of empty space and
/// out of the support. `support` may be NULL. Returns the map without its bend.
Affine register_surface(Arena* scratch, Surface* surface, SeenPoints points, const Sight* sight,
                        const Plane* support);

#endif  // ATREST_SOLVER_START_REGISTRATION_H_
