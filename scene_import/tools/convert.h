// Other tools' output folders to a manifest, as docs/importers.md describes them.
#ifndef ATREST_SCENE_IMPORT_TOOLS_CONVERT_H_
#define ATREST_SCENE_IMPORT_TOOLS_CONVERT_H_

#include "scene_import/import.h"

/// What is not given is 0 or NULL.
typedef struct {
  const char* tool;  ///< "bop", "foundationpose" or "sam3d"
  /// bop: a scene's folder. foundationpose: each object's data folder. sam3d: the output folder.
  const char* const* folders;
  int folder_count;
  const char* output;  ///< the manifest to write
  /// bop: image ids, as in "3" or "3,40", a view each. foundationpose: a frame's name or number.
  /// By default the first.
  const char* frame;
  /// bop: the models' folder. foundationpose: each object's mesh.
  const char* const* meshes;
  int mesh_count;
  /// bop: a results CSV, in place of the ground truth. foundationpose: each run's debug folder.
  const char* const* poses;
  int pose_count;
  const char *depth, *intrinsics, *color;  ///< sam3d, which does not save them
  double depth_unit;
} Conversion;

/// Writes the manifest, whole or not at all, once the scene has passed the checks of
/// `import_scene`. Its paths are relative to it.
bool convert_to_manifest(Arena* arena, const Conversion* conversion, ImportOptions options,
                         int* object_count, Error* error);

#endif  // ATREST_SCENE_IMPORT_TOOLS_CONVERT_H_
