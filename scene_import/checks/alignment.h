// The check of a view's masks against the steps in its depth.
#ifndef ATREST_SCENE_IMPORT_CHECKS_ALIGNMENT_H_
#define ATREST_SCENE_IMPORT_CHECKS_ALIGNMENT_H_

#include "scene_import/loading.h"

/// Names masks whose outlines follow the depth's steps far better once they are shifted, scaled,
/// mirrored or turned.
bool alignment_check(const Loading* load, int view);

#endif  // ATREST_SCENE_IMPORT_CHECKS_ALIGNMENT_H_
