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
  /// These replace the tool's. sam3d needs the first two, since it does not save them.
  const char *depth, *intrinsics, *color;
  double depth_unit;
  const char* sensor;  ///< bop: one or more, as in "xyz,photoneo", a view each
  const char *camera, *images, *ignore_mask;  ///< as in a manifest's view
  const double* mesh_units;                   ///< one for all objects, or one for each
  int mesh_unit_count;
  const char* shape;  ///< "rough" or "fixed"; by default only BOP's models are fixed
  bool drops_poses;   ///< they are searched for
} Conversion;

/// Writes the manifest, whole or not at all, once the scene has passed the checks of
/// `import_scene`. Its paths are relative to it.
bool convert_to_manifest(Arena* arena, const Conversion* conversion, ImportOptions options,
                         int* object_count, Error* error);

#endif  // ATREST_SCENE_IMPORT_TOOLS_CONVERT_H_
