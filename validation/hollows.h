// Telling an overlap with a mesh from an overlap with only its convex hull.
#ifndef ATREST_VALIDATION_HOLLOWS_H_
#define ATREST_VALIDATION_HOLLOWS_H_

#include "validation/touch.h"

/// Of two geoms that overlap, the one that is a mesh with the other in one of its hollows, and
/// clear or nearly clear of its own faces; -1 if neither is.
int hollow_geom(Arena* scratch, const TestedModel* tested, const Touch* touch);

#endif  // ATREST_VALIDATION_HOLLOWS_H_
