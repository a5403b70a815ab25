// Which planes of an unlabelled view are tables, floors and walls, and not faces of objects.
#ifndef ATREST_PERCEPTION_OBJECTS_FURNITURE_H_
#define ATREST_PERCEPTION_OBJECTS_FURNITURE_H_

#include "perception/surfaces/planes.h"

/// Per flat, whether it is furniture. The flats are those of this map alone.
bool* furniture_find(Arena* arena, const DepthMap* map, Flats flats);

/// What is longer than this many metres is no object for a robot's hand.
static const double kLongestObject = 0.46;

#endif  // ATREST_PERCEPTION_OBJECTS_FURNITURE_H_
