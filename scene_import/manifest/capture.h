// A scene without a manifest: one view's files, or a labelled point cloud.
#ifndef ATREST_SCENE_IMPORT_MANIFEST_CAPTURE_H_
#define ATREST_SCENE_IMPORT_MANIFEST_CAPTURE_H_

#include "scene_import/import.h"

/// Either `cloud`, or `depth`, `intrinsics` and one or more masks. What is not given is 0 or NULL.
typedef struct {
  const char *depth, *intrinsics, *color;
  const char* const* masks;  ///< one label image; or a file per object, or one folder of them
  int mask_count;
  const char* cloud;       ///< PCD or PLY
  double depth_unit;       ///< 0: millimetres for integers, metres for floats and clouds
  const char* ignore;      ///< labels that are neither table nor object, as in "7,10-19"
  const char* background;  ///< labels that are the table or its surroundings, besides 0
  int group_labels;        ///< 10 makes 20 to 29 one object, and 0 to 9 the background
} Capture;

/// Whether the path names a point cloud, by its extension.
bool is_cloud_path(const char* path);

/// As `import_scene`. Each label or mask file is an object, without a mesh.
bool import_capture(Arena* arena, const Capture* capture, ImportOptions options, Frames* frames,
                    Error* error);

#endif  // ATREST_SCENE_IMPORT_MANIFEST_CAPTURE_H_
