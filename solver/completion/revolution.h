// The solid of revolution through an object's points: its axis and its profile.
#ifndef ATREST_SOLVER_COMPLETION_REVOLUTION_H_
#define ATREST_SOLVER_COMPLETION_REVOLUTION_H_

#include "solver/completion/guess.h"

/// Starts from the z axis of `frame`. If `visibility` is not NULL, the solid also keeps out of
/// empty space. Its error is infinite if the points do not surround the axis.
Guess guess_revolved(Arena* scratch, SeenPoints points, Affine frame, const Visibility* visibility);

/// The closed cylinder about the axis of `turned`.
Guess guess_cylinder(SeenPoints points, const Guess* turned);

/// The cylinder that stands in a block under its main face, for a coin or a can seen from its end.
Guess guess_disc(SeenPoints points, const Guess* block);

/// The points that stand out of a solid of revolution, as those of a handle or a spout do.
SeenPoints points_beyond(Arena* arena, const Guess* turned, SeenPoints points);

/// One of the profile's two radii at any height. Beyond its levels, it may narrow but not widen.
double profile_radius(const Profile* profile, const double* radii, double height);

#endif  // ATREST_SOLVER_COMPLETION_REVOLUTION_H_
