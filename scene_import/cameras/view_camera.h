// Which camera took a view: one of those that its intrinsics hold, at the size of its depth.
#ifndef ATREST_SCENE_IMPORT_CAMERAS_VIEW_CAMERA_H_
#define ATREST_SCENE_IMPORT_CAMERAS_VIEW_CAMERA_H_

#include "scene_import/loading.h"

/// Leaves that camera in `source->intrinsics`. If the user gave no depth unit and the camera's file
/// does, it sets that too.
bool view_camera_choose(const Loading* load, ViewSource* source, const Image* depth);

#endif  // ATREST_SCENE_IMPORT_CAMERAS_VIEW_CAMERA_H_
