// Resampling a distorted view to a pinhole one.
#ifndef ATREST_SCENE_IMPORT_CAMERAS_UNDISTORT_H_
#define ATREST_SCENE_IMPORT_CAMERAS_UNDISTORT_H_

#include "scene/frames.h"

/// The pinhole camera with the same focal length whose image holds all that `raw` saw, but is at
/// most `growth` times as wide and as high.
Camera undistorted_camera(const RawCamera* raw, double growth);

/// Replaces the camera, the images and the proposals of `view`, which are those of `raw`. Pixels
/// that it did not see have no depth, and are ignored. `*values` is a further image of labels, or
/// NULL, whose replacement lives in `scratch`.
void undistort_view(Arena* arena, Arena* scratch, const RawCamera* raw, Camera pinhole, View* view,
                    uint16_t** values);

#endif  // ATREST_SCENE_IMPORT_CAMERAS_UNDISTORT_H_
