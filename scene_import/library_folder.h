// A folder of known meshes, and the optional index that says more about them.
#ifndef ATREST_SCENE_IMPORT_LIBRARY_FOLDER_H_
#define ATREST_SCENE_IMPORT_LIBRARY_FOLDER_H_

#include "scene_import/manifest/manifest.h"

#define LIBRARY_INDEX "library.json"

/// Lists the folder's meshes as the checked objects of a manifest without views: first those of the
/// index, then the others by name. `listing->name` is the path of the index, which may not exist.
/// No mesh is read. The `mesh` of an entry may be a model that atrest wrote; see is_model_path.
bool library_list(Arena* arena, const char* folder, const ImportOptions* options, Manifest* listing,
                  Error* error);

static inline bool is_model_path(const char* path) {
  return path && path_has_extension(path, ".xml");
}

/// Adds the files that an entry is read from, with its textures.
void entry_files(Inputs* inputs, Arena* arena, const ObjectSource* entry, Paths* files);

/// Adds the meshes and textures that a model of ours names.
void model_companions(Inputs* inputs, Arena* arena, const char* path, Paths* files);

#endif  // ATREST_SCENE_IMPORT_LIBRARY_FOLDER_H_
