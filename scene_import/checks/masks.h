// Checks of the labelled pixels: whether each object is seen at all, or is in fact the table, and
// whether the label image was blurred.
#ifndef ATREST_SCENE_IMPORT_CHECKS_MASKS_H_
#define ATREST_SCENE_IMPORT_CHECKS_MASKS_H_

#include "scene_import/limits.h"
#include "scene_import/loading.h"

enum { ID_COUNT = MAX_MASK_ID + 1 };

/// Refuses each object that has no pixel with a depth, or removes it from the manifest with a
/// warning. It also removes a table that has a label. `seen` marks the values in the label images.
bool masks_check(Loading* load, const bool* seen);

/// The marked values except 0, as "1, 2, 5"; NULL if there are none.
const char* list_ids(const Loading* load, const bool* marked);

/// The file that holds a view's labels.
const char* values_path(const ViewSource* source);

#endif  // ATREST_SCENE_IMPORT_CHECKS_MASKS_H_
