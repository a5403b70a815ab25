// The entry to the import: a scene's files or arrays become Frames.
#ifndef ATREST_SCENE_IMPORT_IMPORT_H_
#define ATREST_SCENE_IMPORT_IMPORT_H_

#include "core/arena.h"
#include "core/error.h"
#include "scene/frames.h"
#include "scene_import/inputs.h"

typedef struct {
  /// May be NULL. Told of input that is ignored, on the thread that called `import_scene`.
  void (*warn)(void* user, const char* message);
  void* user;
  int threads;        ///< for reading files; 0 means one per core
  bool reads_colors;  ///< whether to fill `ObservedObject.colors`
  Inputs* inputs;     ///< every file is read through it; may be NULL
  bool trusts_input;  ///< input that seems to contradict itself is a warning, and no error
} ImportOptions;

typedef struct Manifest Manifest;

/// Checks a scene's description, reads its images and meshes, and checks that they agree. All of
/// `frames` lives in `arena`. Bad input gives ERROR_INPUT, with the file, the field and the fix.
/// Afterwards `manifest` lists exactly the objects of `frames`, and has the depth units that were
/// used.
bool import_manifest(Arena* arena, Manifest* manifest, ImportOptions options, Frames* frames,
                     Error* error);

/// The same for the manifest's JSON file at `path`.
bool import_scene(Arena* arena, const char* path, ImportOptions options, Frames* frames,
                  Error* error);

/// Lists every file that `import_scene` would open with these options, the manifest first, in a
/// fixed order. Some may be missing, as textures often are. It opens no image, and gives no
/// warning.
bool import_files(Arena* arena, const char* path, ImportOptions options, Paths* files,
                  Error* error);

/// The folder that the manifest at `path` names as its library, or NULL. It gives no warning.
bool import_library_path(Arena* arena, const char* path, ImportOptions options, const char** folder,
                         Error* error);

#endif  // ATREST_SCENE_IMPORT_IMPORT_H_
