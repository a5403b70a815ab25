// Shape completion: a solid for each object that has no mesh. The solid should
//
//   pass through the object's points,  fill its mask,  stay out of space that a camera saw empty,
//   stay out of other bodies,  and reach what carries it and what it carries.
//
// One view leaves many such shapes, so the simplest is taken, in four steps:
//
//   1. Several forms compete for the points of each object (choice.c).
//   2. What no form explains is filled with balls (inflation.c).
//   3. The unseen sides of all other forms move out into hidden space (growth.c).
//   4. Each form becomes a mesh and hulls, and is fitted as a given mesh would be (solid.c).
#ifndef ATREST_SOLVER_COMPLETION_COMPLETION_H_
#define ATREST_SOLVER_COMPLETION_COMPLETION_H_

#include "solver/scene.h"

/// Starts each body that has points and awaits completion, in its own of the `arenas`. Sets its
/// entry in `started` unless the points give no solid, and its FirstShape but for the volume.
void complete_shapes(Arena* scratch, const Scene* scene, Arena** arenas, bool* started);

#endif  // ATREST_SOLVER_COMPLETION_COMPLETION_H_
