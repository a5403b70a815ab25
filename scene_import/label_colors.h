// Labels that stand for colours.
#ifndef ATREST_SCENE_IMPORT_LABEL_COLORS_H_
#define ATREST_SCENE_IMPORT_LABEL_COLORS_H_

#include "scene_import/loading.h"

/// Renumbers the colour-coded label images, so that a colour has one label in all views.
bool label_colors_unify(Loading* load);

/// `ids` with each colour replaced by its labels in view `v`, of which there may be none.
IdSet label_colors_resolve(const Loading* load, int v, IdSet ids);

/// A label for a message, as in "2" or "2 (#00ff00)".
const char* label_text(const Loading* load, int label);

#endif  // ATREST_SCENE_IMPORT_LABEL_COLORS_H_
