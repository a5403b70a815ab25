// Floors and walls that no view shows, but that the rest of the scene implies.
#ifndef ATREST_PERCEPTION_SCENERY_HIDDEN_H_
#define ATREST_PERCEPTION_SCENERY_HIDDEN_H_

#include "perception/scenery/slab.h"

/// Adds a floor under objects that stand between walls with no slab beneath them, as in a full bin
/// or on a shelf that returns no depth, and warns of it. Returns whether it added any.
bool hidden_floors_add(const Survey* survey, Slabs* slabs);

/// Adds a wall under each long, straight rim that no slab explains, as for the side of a bin that a
/// camera sees edge-on.
void hidden_walls_add(const Survey* survey, Slabs* slabs);

#endif  // ATREST_PERCEPTION_SCENERY_HIDDEN_H_
