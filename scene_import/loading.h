// A scene on its way from a manifest's JSON to the Frames. Every kind of input takes this way.
#ifndef ATREST_SCENE_IMPORT_LOADING_H_
#define ATREST_SCENE_IMPORT_LOADING_H_

#include "scene_import/manifest/manifest.h"

/// What a view holds besides its View.
typedef struct {
  uint16_t* values;  ///< of its mask or cloud; NULL if it has none
  Vec3* points;      ///< of an unorganised cloud, in the world. Its View is one row, a pixel each
} ViewData;

typedef struct {
  Arena *arena, *scratch;  ///< for the frames, and for all else
  ImportOptions options;
  Frames* frames;
  Error* error;
  Manifest manifest;
  ViewData* view_data;
} Loading;

/// Messages start with `name`, and paths are relative to the current folder. The caller releases
/// `scratch`.
Loading loading_start(Arena* arena, const char* name, ImportOptions options, Frames* frames,
                      Error* error);

Fields loading_fields(const Loading* load, json_t* json);

/// Checks the manifest's fields.
bool loading_parse(Loading* load, json_t* json);

/// Then reads all that they name, and checks that it agrees.
bool loading_finish(Loading* load);

#endif  // ATREST_SCENE_IMPORT_LOADING_H_
