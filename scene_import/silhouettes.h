// Labelling a view's pixels from masks that may overlap.
#ifndef ATREST_SCENE_IMPORT_SILHOUETTES_H_
#define ATREST_SCENE_IMPORT_SILHOUETTES_H_

#include "scene_import/loading.h"

/// In a table from values to labels: a value that the manifest does not mention.
enum { UNCLAIMED = -3 };

/// Paints the view's masks, its objects' own files and what it ignores over its labels. `table`
/// leads from a mask's number to its label. Masks that are left over become the view's proposals,
/// if the objects are to be found.
bool silhouettes_paint(Loading* load, int v, const int16_t* table);

#endif  // ATREST_SCENE_IMPORT_SILHOUETTES_H_
