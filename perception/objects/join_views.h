// Which objects of different views are the same.
#ifndef ATREST_PERCEPTION_OBJECTS_JOIN_VIEWS_H_
#define ATREST_PERCEPTION_OBJECTS_JOIN_VIEWS_H_

#include "perception/surfaces/depth_map.h"

/// For each of the maps' `count` labels, the lowest label of the same object. The first `given`
/// labels are the user's. They are never joined to each other, and if there are any, a label that
/// joins none of them becomes LABEL_BACKGROUND.
int* views_join(Arena* arena, DepthMaps maps, int count, int given);

#endif  // ATREST_PERCEPTION_OBJECTS_JOIN_VIEWS_H_
