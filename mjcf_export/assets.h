// Mesh, texture and object files, in memory. Each carries a hash of its content. That of a mesh or
// a texture is in its name, so the files of two models never clash, whether in one folder or in
// MuJoCo's cache. That of an object's model is in its last line.
#ifndef ATREST_MJCF_EXPORT_ASSETS_H_
#define ATREST_MJCF_EXPORT_ASSETS_H_

#include <string.h>

#include "core/arena.h"
#include "core/text.h"
#include "scene/model.h"

/// The folder, beside the model, that holds its assets.
#define ASSET_FOLDER "assets"

/// The folder, beside the model, that holds a model of each object alone.
#define OBJECT_FOLDER "objects"

typedef struct {
  const char* path;  ///< [folder/]name.extension, with only a-z, 0-9, '_' and '-' in the name
  const char* text;  ///< a PNG holds zero bytes, so go by `size`
  size_t size;
} Asset;

typedef LIST(Asset) Assets;

/// What is safe in a file's name of `label`, which is any text.
const char* asset_stem(Arena* arena, const char* label);

/// An OBJ file and a PNG file, whose names start with the stem of `label`.
Asset asset_from_mesh(Arena* arena, const char* label, const MappedMesh* mapped);
Asset asset_from_texture(Arena* arena, const char* label, const Texture* texture);

/// An MTL file with one material, which shows `texture`.
Asset asset_from_material(Arena* arena, const char* label, Asset texture);

/// An OBJ file for any renderer: it has normals, and names the file `material` unless that is NULL.
Asset asset_from_surface(Arena* arena, const char* label, const MappedMesh* mapped,
                         const Asset* material);

/// Appends `asset` unless the list has its path, and so its content. Returns that path.
const char* assets_add(Arena* arena, Assets* assets, Asset asset);

/// OBJECT_FOLDER/stem.xml
Asset asset_from_model(Arena* arena, const char* stem, const char* xml);

/// They undo asset_from_mesh and asset_from_texture for an intact asset, and for no other file.
MappedMesh asset_to_mesh(Arena* arena, Asset asset);
Texture asset_to_texture(Arena* arena, Asset asset);

/// Whether a file has the name of an asset, whatever it holds.
bool is_asset_name(const char* name);

/// Whether a file is an asset just as we wrote it: neither renamed nor edited.
bool asset_is_intact(const char* name, const char* text, size_t size);

/// Its path without the folder.
static inline const char* asset_name(Asset asset) {
  return strchr(asset.path, '/') + 1;
}

/// A vertex and its texture coordinates, as numbers with spaces between them. MuJoCo reads vertices
/// in single precision.
void write_point(Text* text, Vec3 point);
void write_uv(Text* text, Uv uv);

#endif  // ATREST_MJCF_EXPORT_ASSETS_H_
