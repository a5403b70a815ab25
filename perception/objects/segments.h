// The objects of one unlabelled view, from its geometry and its colours.
#ifndef ATREST_PERCEPTION_OBJECTS_SEGMENTS_H_
#define ATREST_PERCEPTION_OBJECTS_SEGMENTS_H_

#include "perception/objects/regions.h"

/// Each region that is left, besides FURNITURE, is an object. It overwrites the cells' planes.
Regions segments_find(Arena* arena, DepthMap* map);

/// Whether two regions together are so large that they are likelier a heap than one object.
bool segments_make_heap(const Region* p, const Region* q);

/// Joins the pieces of an object that something in front of it parts.
void segments_join_occluded(Regions* regions);

/// Joins the inside of a cup or a bowl to its outside.
void segments_join_vessels(Regions* regions);

#endif  // ATREST_PERCEPTION_OBJECTS_SEGMENTS_H_
