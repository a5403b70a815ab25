// Which objects have something that could carry them.
#ifndef ATREST_PERCEPTION_OBJECTS_STANDING_H_
#define ATREST_PERCEPTION_OBJECTS_STANDING_H_

#include "perception/scenery/scenery.h"

/// False if the object hangs in the air or on a wall: each way down from it leads through space
/// that was seen empty, or finds nothing.
bool object_can_stand(const Survey* survey, const Surroundings* around, int object);

/// For objects that perception found itself: what each should become, as labelling_change takes it.
/// One that cannot stand belongs to the object or the scenery that it touches. So does one that is
/// marked in `has_failed`, which may be NULL. Returns NULL if all
/// stay as they are.
const int* standing_relabel(const Survey* survey, const Surroundings* around,
                            const bool* has_failed);

#endif  // ATREST_PERCEPTION_OBJECTS_STANDING_H_
