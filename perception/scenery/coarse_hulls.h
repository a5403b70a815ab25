// Coarse hulls for what stands near the objects and is not flat.
#ifndef ATREST_PERCEPTION_SCENERY_COARSE_HULLS_H_
#define ATREST_PERCEPTION_SCENERY_COARSE_HULLS_H_

#include "perception/scenery/leftovers.h"

typedef LIST(Hull) HullList;
typedef LIST(HullList) HullGroups;

/// A group of hulls for each cluster that is near an object, in the user's world. They follow what
/// was seen, and reach a little way into the hidden space behind it.
HullGroups coarse_hulls_build(const Survey* survey, Slabs slabs, Clusters clusters);

#endif  // ATREST_PERCEPTION_SCENERY_COARSE_HULLS_H_
