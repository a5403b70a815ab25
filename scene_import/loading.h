// The state of an import, on its way from a checked Manifest to the Frames.
#ifndef ATREST_SCENE_IMPORT_LOADING_H_
#define ATREST_SCENE_IMPORT_LOADING_H_

#include "scene_import/manifest/manifest.h"

/// What is read for a view besides its View.
typedef struct {
  uint16_t* values;  ///< of its label image or cloud; NULL if it has none
  Vec3* points;      ///< of an unorganised cloud, in the world. Its View is one row, a pixel each
} ViewData;

typedef struct {
  Arena *arena, *scratch;  ///< for the Frames, and for everything else
  ImportOptions options;
  Manifest* manifest;
  Frames* frames;
  Error* error;
  ViewData* view_data;
} Loading;

#endif  // ATREST_SCENE_IMPORT_LOADING_H_
