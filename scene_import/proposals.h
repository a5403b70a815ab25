// A segmenter's raw masks, which are read as they are. Perception chooses among them.
#ifndef ATREST_SCENE_IMPORT_PROPOSALS_H_
#define ATREST_SCENE_IMPORT_PROPOSALS_H_

#include "scene_import/loading.h"

/// Fills the views' proposals. Each is named after its file, and no two of a view alike.
bool proposals_read(Loading* load);

#endif  // ATREST_SCENE_IMPORT_PROPOSALS_H_
