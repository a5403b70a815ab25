// Mesh files, in memory. Each one's name ends in a hash of its content, so the files of two
// models never clash, whether in one folder or in MuJoCo's cache.
#ifndef ATREST_MJCF_EXPORT_ASSETS_H_
#define ATREST_MJCF_EXPORT_ASSETS_H_

#include <string.h>

#include "core/arena.h"
#include "geometry/hull.h"
#include "geometry/union.h"

/// The folder, beside the model, that holds its assets.
#define ASSET_FOLDER "assets"

/// The folder, beside the model, that holds a model of each object alone.
#define OBJECT_FOLDER "objects"

typedef struct {
  const char* path;  ///< folder/name.extension, with only a-z, 0-9, '_' and '-' in the name
  const char* text;  ///< a PNG holds zero bytes, so go by `size`
  size_t size;
} Asset;

typedef LIST(Asset) Assets;

/// OBJ files. `label` is any text; the file's name starts with what is safe of it.
Asset asset_from_hull(Arena* arena, const char* label, const Hull* hull);
Asset asset_from_surface(Arena* arena, const char* label, const Union* surface);

/// Whether a file has the name of an asset, whatever it holds.
bool is_asset_name(const char* name);

/// Whether a file is an asset just as we wrote it: neither renamed nor edited.
bool asset_is_intact(const char* name, const char* text, size_t size);

/// Its path without the folder.
static inline const char* asset_name(Asset asset) {
  return strchr(asset.path, '/') + 1;
}

#endif  // ATREST_MJCF_EXPORT_ASSETS_H_
