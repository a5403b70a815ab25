// Hulls in the form that MuJoCo's compiler and collision code handle well.
#ifndef ATREST_MJCF_EXPORT_CONTACT_HULL_H_
#define ATREST_MJCF_EXPORT_CONTACT_HULL_H_

#include "core/arena.h"
#include "geometry/hull.h"

typedef struct {
  Hull hull;     ///< about its own middle, in a frame that none of its faces is likely to share
  Affine frame;  ///< rigid; puts it back where it was
} ContactHull;

/// Drops vertices that lie on an edge or a face, and thickens a sliver that MuJoCo would refuse.
/// False if the vertices span no volume even then.
bool contact_hull_build(Arena* arena, const Hull* hull, ContactHull* result);

/// The least width across any of its faces.
double hull_thickness(const Hull* hull);

#endif  // ATREST_MJCF_EXPORT_CONTACT_HULL_H_
