// The scene manifest, version 1: its fields, checked one by one. It opens no image or mesh.
#ifndef ATREST_SCENE_IMPORT_MANIFEST_H_
#define ATREST_SCENE_IMPORT_MANIFEST_H_

#include "core/observation.h"
#include "scene_import/import.h"

/// A label image holds 16 bits at most.
enum { MAX_MASK_ID = 65535 };

typedef struct {
  const char* where;                 ///< starts messages about it: `scene.json: views[0]`
  const char *depth, *mask, *color;  ///< paths that can be opened; `color` may be NULL
  double depth_unit;                 ///< metres per unit
} ViewSource;

typedef struct {
  const char* where;  ///< `scene.json: objects[2] "mug"`
  const char* mesh;   ///< a path that can be opened
  double mesh_unit;   ///< metres per unit
  int mask_id;
} ObjectSource;

/// Where the rest of an Observation comes from, in the order of its views and objects.
typedef struct {
  const char* path;
  ViewSource* views;
  ObjectSource* objects;
} Manifest;

/// Fills all of `observation` but image sizes, pixels, clouds and meshes. That lives in `arena`,
/// and `manifest` in `scratch`.
bool manifest_read(Arena* arena, Arena* scratch, const char* path, const ImportOptions* options,
                   Manifest* manifest, Observation* observation, Error* error);

#endif  // ATREST_SCENE_IMPORT_MANIFEST_H_
