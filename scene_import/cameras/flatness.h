// Whether a depth image is distorted, from the table in it: a lens that is wrong bends a plane.
#ifndef ATREST_SCENE_IMPORT_CAMERAS_FLATNESS_H_
#define ATREST_SCENE_IMPORT_CAMERAS_FLATNESS_H_

#include "scene/frames.h"

/// The mean distance in depth from the pixels of the view's largest plane to that plane, in metres.
typedef struct {
  double raw, pinhole;  ///< with the lens, and without it; both 0 if there is no such plane
} Bend;

Bend flatness_compare(Arena* scratch, const RawCamera* raw, const float* depth);

#endif  // ATREST_SCENE_IMPORT_CAMERAS_FLATNESS_H_
