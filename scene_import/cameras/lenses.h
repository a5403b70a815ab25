// Making every view a pinhole camera's, so that no later stage knows of lenses.
#ifndef ATREST_SCENE_IMPORT_CAMERAS_LENSES_H_
#define ATREST_SCENE_IMPORT_CAMERAS_LENSES_H_

#include "scene_import/loading.h"

/// Decides for each view whether its images are raw or rectified, and undistorts those that are
/// raw. Call it once the views have their labels and proposals.
bool lenses_correct(Loading* load);

#endif  // ATREST_SCENE_IMPORT_CAMERAS_LENSES_H_
