// What the labelled pixels say of each object: whether it is seen at all, or is in fact the table.
#ifndef ATREST_SCENE_IMPORT_CHECKS_CENSUS_H_
#define ATREST_SCENE_IMPORT_CHECKS_CENSUS_H_

#include "scene_import/limits.h"
#include "scene_import/loading.h"

enum { ID_COUNT = MAX_MASK_ID + 1 };

/// Refuses or removes each object without a pixel that has a depth. `seen` marks the masks' values.
bool census_check(Loading* load, const bool* seen);

/// The marked values but 0, as "1, 2, 5"; NULL if there are none.
const char* list_ids(Arena* arena, const bool* marked);

/// The file that holds a view's labels.
const char* values_path(const ViewSource* source);

#endif  // ATREST_SCENE_IMPORT_CHECKS_CENSUS_H_
