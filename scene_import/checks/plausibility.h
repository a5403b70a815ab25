// Whether the parts of a scene agree: the usual mistakes of units, poses and signs, by name.
#ifndef ATREST_SCENE_IMPORT_CHECKS_PLAUSIBILITY_H_
#define ATREST_SCENE_IMPORT_CHECKS_PLAUSIBILITY_H_

#include "scene_import/loading.h"

/// The frames is complete, and each of its objects has a point.
bool plausibility_check(const Loading* load);

#endif  // ATREST_SCENE_IMPORT_CHECKS_PLAUSIBILITY_H_
