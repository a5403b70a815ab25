// Checks that the depth, the meshes, the poses and the support agree with one another. The messages
// name the usual mistakes of units, frames and signs.
#ifndef ATREST_SCENE_IMPORT_CHECKS_PLAUSIBILITY_H_
#define ATREST_SCENE_IMPORT_CHECKS_PLAUSIBILITY_H_

#include "scene_import/loading.h"

/// Call it once the Frames are complete, and each of their objects has a point.
bool plausibility_check(const Loading* load);

#endif  // ATREST_SCENE_IMPORT_CHECKS_PLAUSIBILITY_H_
