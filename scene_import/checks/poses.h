// The check of the objects' poses against their points.
#ifndef ATREST_SCENE_IMPORT_CHECKS_POSES_H_
#define ATREST_SCENE_IMPORT_CHECKS_POSES_H_

#include "scene_import/checks/sighting.h"

/// Refuses a pose that is far from its points, and names the mistake, if there is a usual one, that
/// keeps meshes off their points. There is a sighting for each object.
bool poses_check(const Loading* load, const Sighting* sightings);

#endif  // ATREST_SCENE_IMPORT_CHECKS_POSES_H_
