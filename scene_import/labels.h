// Which object each pixel shows, from label images and from masks of single objects.
#ifndef ATREST_SCENE_IMPORT_LABELS_H_
#define ATREST_SCENE_IMPORT_LABELS_H_

#include "scene_import/loading.h"

/// Fills the views' labels, and finds the objects if the manifest lists none. An object without a
/// pixel that has a depth is refused, or left out with a warning.
bool labels_assign(Loading* load);

#endif  // ATREST_SCENE_IMPORT_LABELS_H_
