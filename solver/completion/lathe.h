// Meshes and hulls of the forms that are round about their z axis.
#ifndef ATREST_SOLVER_COMPLETION_LATHE_H_
#define ATREST_SOLVER_COMPLETION_LATHE_H_

#include "solver/completion/guess.h"
#include "solver/decomposition/decomposition.h"

/// The profile of a revolved guess over the whole height of its block. Where that has grown past
/// the points, it is no wider than the cameras allow. A vessel gets a floor, seen or not.
Profile grown_profile(const Guess* guess, const Visibility* visibility);

/// A closed mesh, in the guess's frame.
Mesh profile_mesh(Arena* arena, const Profile* profile);

/// The same for an ellipsoid with these half axes.
Mesh ellipsoid_mesh(Arena* arena, Vec3 radii);

/// A vessel as one floor and rings of staves, placed by `frame`. There are none if `max_hulls` are
/// too few for a round wall.
Hulls vessel_hulls(Arena* arena, const Profile* profile, Affine frame, Units units, int max_hulls);

#endif  // ATREST_SOLVER_COMPLETION_LATHE_H_
