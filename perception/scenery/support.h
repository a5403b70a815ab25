// The support: the main surface under the objects. It is always a box.
#ifndef ATREST_PERCEPTION_SCENERY_SUPPORT_H_
#define ATREST_PERCEPTION_SCENERY_SUPPORT_H_

#include "perception/scenery/slab.h"

/// Takes the given support or finds one, and starts `slabs` with it. A found one that is nearly
/// level is made so, or becomes the survey's `up` if that came from a surface. False if no plane
/// lies under the objects. `flat` receives its index among the survey's flats, or NO_PLANE.
bool support_find(Survey* survey, UpSource source, int* flat, Slabs* slabs);

/// Adds the box that covers most of `outline` without entering empty space, and slabs for the rest.
void support_cover(const Survey* survey, const Face* face, Polygon outline, Slabs* slabs);

/// A support whose top face is z = 0 in the frame `top`, and which extends `reach` from its origin.
Scenery support_slab(Arena* arena, Affine top, double reach, double friction);

#endif  // ATREST_PERCEPTION_SCENERY_SUPPORT_H_
