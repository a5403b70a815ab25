// The check of a view's intrinsics against the size of its images.
#ifndef ATREST_SCENE_IMPORT_CHECKS_FOCAL_H_
#define ATREST_SCENE_IMPORT_CHECKS_FOCAL_H_

#include "scene_import/loading.h"

/// If the intrinsics state no size, and are centred on the view's colour image or mask but not on
/// its depth, scales them to the depth. Call it once those are read, before the lens is corrected.
void focal_find_size(Loading* load, int view);

/// Names intrinsics that are those of another resolution, are not in pixels, or are in another
/// order. A crop moves the principal point too, so they pass if `is_confirmed` by the poses.
bool focal_check(const Loading* load, int view, bool is_confirmed);

#endif  // ATREST_SCENE_IMPORT_CHECKS_FOCAL_H_
