// The scene manifest, version 1: its fields, checked one by one. It opens no image or mesh.
#ifndef ATREST_SCENE_IMPORT_MANIFEST_MANIFEST_H_
#define ATREST_SCENE_IMPORT_MANIFEST_MANIFEST_H_

#include "scene/frames.h"
#include "scene_import/formats/image.h"
#include "scene_import/formats/intrinsics.h"
#include "scene_import/manifest/arrays.h"
#include "scene_import/manifest/fields.h"
#include "scene_import/manifest/ids.h"
#include "scene_import/manifest/read.h"

/// A file, or memory if `raster` has samples. Without a path there is no image.
typedef struct {
  const char* path;
  Raster raster;
} ImageSource;

/// Paths can be opened as they are.
typedef struct {
  const char* where;  ///< starts messages about it: `scene.json: views[0]`
  ImageSource depth, mask, color, ignore_mask;
  const char* cloud;  ///< in place of depth, mask and intrinsics
  bool has_viewpoint;
  Vec3 viewpoint;     ///< in the cloud's frame
  double depth_unit;  ///< metres per unit; 0 until the depth's type settles it
  Intrinsics intrinsics;
  IdSet ignore, background;
} ViewSource;

typedef struct {
  const char* where;  ///< `scene.json: objects[2] "mug"`
  const char* mesh;   ///< NULL if there is none
  const MeshArrays* mesh_arrays;
  Paths hulls;
  double mesh_unit;    ///< metres per unit
  IdSet* ids;          ///< per view
  const char** masks;  ///< per view, or NULL: a file that shows this object alone
} ObjectSource;

/// Where the rest of the Frames comes from, in the order of its views and objects.
typedef struct {
  const char* name;    ///< starts messages
  const char* origin;  ///< paths are beside this file
  bool guesses_unit;   ///< "depth_unit" may be absent
  bool drops_unseen;   ///< an object without points is left out with a warning, not refused
  bool finds_objects;  ///< each group of labels is an object
  int label_group;
  ViewSource* views;
  ObjectSource* objects;
} Manifest;

/// Fills the rest of `manifest`, whose first four fields are set, in `root.arena`; and in `arena`
/// all of `frames` but pixels, clouds and meshes.
bool manifest_parse(Arena* arena, Fields root, Manifest* manifest, Frames* frames);

/// A path that can be opened.
bool field_path(Fields fields, const char* key, const Manifest* manifest, const char** path);

bool manifest_views(Arena* arena, Fields root, Manifest* manifest, Frames* frames);
bool manifest_objects(Arena* arena, Fields root, Manifest* manifest, Frames* frames);

extern const double kDefaultFriction;
extern const Range kFriction;

#endif  // ATREST_SCENE_IMPORT_MANIFEST_MANIFEST_H_
