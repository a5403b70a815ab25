// Which clusters of a mask's points are the object, where no mesh can tell.
#ifndef ATREST_SOLVER_COMPLETION_CLUSTERS_H_
#define ATREST_SOLVER_COMPLETION_CLUSTERS_H_

#include "solver/scene.h"

/// Groups points that are about as near to one another as most are, as disjoint sets.
int* link_points(Arena* arena, SeenPoints points);

/// Returns the points without the clusters that come from a mask spilling onto the background.
/// The parts of an object that an occluder separates are all kept. `object` is its label in the
/// views.
SeenPoints main_clusters(Arena* arena, const Scene* scene, int object);

#endif  // ATREST_SOLVER_COMPLETION_CLUSTERS_H_
