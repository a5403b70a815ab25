// The checks of the cameras' poses: views against each other, and against the support.
#ifndef ATREST_SCENE_IMPORT_CHECKS_CAMERAS_H_
#define ATREST_SCENE_IMPORT_CHECKS_CAMERAS_H_

#include "scene_import/loading.h"

/// Tries the usual mistakes in the cameras' poses and the depth's unit, and names the one that
/// makes the views agree.
bool cameras_check_mix_ups(const Loading* load);

/// Names a view that contradicts the others for no such reason, and a scene that is upside down.
bool cameras_check_agreement(const Loading* load);

#endif  // ATREST_SCENE_IMPORT_CHECKS_CAMERAS_H_
