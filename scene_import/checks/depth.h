// Checks that a depth image holds what a sensor gives: distances along the optical axis.
#ifndef ATREST_SCENE_IMPORT_CHECKS_DEPTH_H_
#define ATREST_SCENE_IMPORT_CHECKS_DEPTH_H_

#include "scene_import/loading.h"

/// Names a picture of depth, a z-buffer or a disparity map. It needs no intrinsics and no unit.
bool depth_check_values(const Loading* load, int view);

/// Names distances from the camera's centre. It relies on the intrinsics.
bool depth_check_axis(const Loading* load, int view);

#endif  // ATREST_SCENE_IMPORT_CHECKS_DEPTH_H_
