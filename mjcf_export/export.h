// Estimate → MJCF. parts_build makes the meshes once; export_model writes a model at any poses.
#ifndef ATREST_MJCF_EXPORT_EXPORT_H_
#define ATREST_MJCF_EXPORT_EXPORT_H_

#include <mujoco/mujoco.h>

#include "mjcf_export/parts.h"

/// Where a geom comes from.
typedef struct {
  int body;  ///< index into the estimate's bodies, or SUPPORT_BODY
  int hull;  ///< index into that body's hulls; -1 for a visual and for the support
} GeomSource;

typedef struct {
  const char* xml;      ///< names the parts' assets, in ASSET_FOLDER beside it
  mjModel* model;       ///< read back from `xml` and the assets, so just what a user will load
  int* body_ids;        ///< per body of the estimate, its id in `model`
  GeomSource* sources;  ///< per geom of `model`
  LIST(const char*) warnings;  ///< from MuJoCo's compiler
} ExportedModel;

/// The model with its bodies at `poses`, or as estimated if that is NULL. It lives in `arena`.
bool export_model(Arena* arena, const SceneParts* scene, const Affine* poses, ExportedModel* result,
                  Error* error);

#endif  // ATREST_MJCF_EXPORT_EXPORT_H_
