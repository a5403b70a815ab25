// Hulls in the form that MuJoCo's compiler and collision code handle well.
#ifndef ATREST_MJCF_EXPORT_CONTACT_HULL_H_
#define ATREST_MJCF_EXPORT_CONTACT_HULL_H_

#include "core/arena.h"
#include "geometry/hull.h"

typedef struct {
  Hull hull;     ///< about its own middle, in a turned frame
  Affine frame;  ///< rigid; puts it back where it was
} ContactHull;

/// Drops vertices that lie on an edge or a face, and thickens a sliver that MuJoCo would refuse.
/// `turn` is the rotation vector of the result's frame, and the Estimate's `clearance` sets the
/// tolerances. False if the vertices span no volume even when thickened.
bool contact_hull_build(Arena* arena, const Hull* hull, Vec3 turn, double clearance,
                        ContactHull* result);

/// The least width across any of its faces.
double hull_thickness(const Hull* hull);

/// The longest step, in seconds, at which a dropped body does not pass into a hull this thick.
double safe_timestep(double thickness, double gravity);

#endif  // ATREST_MJCF_EXPORT_CONTACT_HULL_H_
