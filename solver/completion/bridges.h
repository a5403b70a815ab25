// What keeps a completed shape in one piece.
#ifndef ATREST_SOLVER_COMPLETION_BRIDGES_H_
#define ATREST_SOLVER_COMPLETION_BRIDGES_H_

#include "solver/body.h"

/// Points that continue the surface across the gaps between clusters, where an occluder hides it.
/// None lies in space that was seen empty.
SeenPoints bridge_points(Arena* arena, Arena* scratch, SeenPoints points,
                         const Visibility* visibility);

/// Extends hulls until all are joined by gaps no wider than `tolerance`. Returns whether any
/// changed.
bool hulls_connect(Arena* arena, Hulls hulls, Units units, double tolerance);

/// Whether a gap wider than `tolerance` parts some of the hulls from the others.
bool hulls_are_torn(Arena* arena, Hulls hulls, double tolerance);

/// Leaves only the largest group of joined hulls, if the others are a small part of the whole.
/// Returns whether it dropped any.
bool hulls_drop_loose(Arena* arena, Hulls* hulls, double tolerance);

#endif  // ATREST_SOLVER_COMPLETION_BRIDGES_H_
