// The scenery: slabs for the flat surfaces near the objects, and coarse hulls for the rest.
#ifndef ATREST_PERCEPTION_SCENERY_SCENERY_H_
#define ATREST_PERCEPTION_SCENERY_SCENERY_H_

#include "perception/scenery/coarse_hulls.h"

/// In the user's world. The first slab is the support.
typedef struct {
  Slabs slabs;
  HullGroups hulls;
} Surroundings;

/// False if no surface lies under the objects. It may refine the survey's `up`.
bool surroundings_find(Survey* survey, UpSource source, Surroundings* found);

/// Sets the observation's `world_to_model` and `scenery`, which lives in `arena`.
void scenery_from_surroundings(Arena* arena, const Survey* survey, const Surroundings* found,
                               Observation* observation);

#endif  // ATREST_PERCEPTION_SCENERY_SCENERY_H_
