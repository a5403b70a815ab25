// The cells near the objects that neither an object nor a slab explains.
#ifndef ATREST_PERCEPTION_SCENERY_LEFTOVERS_H_
#define ATREST_PERCEPTION_SCENERY_LEFTOVERS_H_

#include "perception/scenery/slab.h"

/// Cells of one view that are connected.
typedef struct {
  const DepthMap* map;
  Cells cells;
} Cluster;

typedef LIST(Cluster) Clusters;

/// Specks are left out, and so is the fringe that a mask leaves of its object.
Clusters leftovers_find(const Survey* survey, Slabs slabs);

#endif  // ATREST_PERCEPTION_SCENERY_LEFTOVERS_H_
