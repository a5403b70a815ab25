// Finding every camera in a file's tree of values.
#ifndef ATREST_SCENE_IMPORT_CAMERAS_SEARCH_H_
#define ATREST_SCENE_IMPORT_CAMERAS_SEARCH_H_

#include "scene_import/formats/intrinsics.h"

typedef LIST(Intrinsics) Cameras;

/// Lists the cameras in `file.json`, which may be none. One that is wrong has a `fault`. It fails
/// only if there are too many.
bool cameras_find(Fields file, Cameras* cameras);

/// Appends a camera for each mode of an Azure Kinect, if `file.json` is its factory calibration.
void kinect_cameras(Fields file, Cameras* cameras);

/// Typed or printed text as such a tree: a list with an object for each camera. NULL on an error.
json_t* cameras_from_text(Arena* arena, Bytes text, Error* error);

#endif  // ATREST_SCENE_IMPORT_CAMERAS_SEARCH_H_
