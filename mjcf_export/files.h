// A finished scene as files in memory, and the ways from there into MuJoCo.
#ifndef ATREST_MJCF_EXPORT_FILES_H_
#define ATREST_MJCF_EXPORT_FILES_H_

#include <mujoco/mujoco.h>

#include "core/error.h"
#include "mjcf_export/assets.h"
#include "simulator/embed.h"
#include "simulator/simulator.h"

/// The name of the model in a result's folder.
#define SCENE_FILE "scene.xml"

typedef struct {
  const char* xml;  ///< SCENE_FILE
  Assets assets;    ///< the meshes and textures that it names, in ASSET_FOLDER
  Assets objects;   ///< in OBJECT_FOLDER: each object's own model, in order, then their textures
} SceneFiles;

/// The assets under their paths, for a spec that names them. Call it within simulator_call.
mjVFS* files_mount(Arena* arena, const SceneFiles* files);

/// The scene with its meshes and textures as arrays. It points into `arena` and into `files`.
bool files_decode(Arena* arena, const SceneFiles* files, DecodedScene* scene, Error* error);

/// The scene as a spec that holds its meshes and textures, and so needs no file. The caller
/// deletes it with mj_deleteSpec.
bool files_to_spec(Arena* scratch, const SceneFiles* files, mjSpec** spec, Error* error);

typedef struct {
  mjModel* model;
  Warnings warnings;  ///< from MuJoCo's compiler
  int* body_ids;      ///< per object, its id in `model`; only export_compile sets it
} CompiledModel;

/// The model that a user gets by loading the files, made by compile_scene. It lives in `arena`.
bool files_to_model(Arena* arena, const SceneFiles* files, CompiledModel* result, Error* error);

#endif  // ATREST_MJCF_EXPORT_FILES_H_
