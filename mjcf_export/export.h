// Estimate → MJCF. parts_build makes the collision meshes, export_trial a model of them to
// simulate, and export_files what the user gets. Numbers are written and read in the calling
// thread's locale, which must be "C".
#ifndef ATREST_MJCF_EXPORT_EXPORT_H_
#define ATREST_MJCF_EXPORT_EXPORT_H_

#include <mujoco/mujoco.h>

#include "core/progress.h"
#include "mjcf_export/files.h"
#include "mjcf_export/parts.h"

/// Where a geom comes from.
typedef struct {
  int body;  ///< index into the estimate's bodies
  int hull;  ///< index into that body's hulls
} GeomSource;

typedef struct {
  mjModel* model;
  int* body_ids;  ///< per body of the estimate, its id in `model`
  int body_count;
  GeomSource* sources;         ///< per geom of `model`
  LIST(const char*) warnings;  ///< from MuJoCo's compiler
} ExportedModel;

/// What a host will decide in the scene's place. `{0}` is a scene that is simulated alone.
typedef struct {
  const mjOption* option;  ///< replaces our own <option>; may be NULL
  bool has_table;          ///< the support then has MuJoCo's default contact settings
} HostSettings;

/// A model to simulate: all that collides, and no visuals. Its bodies stand at `poses`, or as
/// estimated if that is NULL.
bool export_trial(Arena* arena, const SceneParts* scene, const Affine* poses, HostSettings host,
                  ExportedModel* result, Error* error);

/// A copy of `trial` whose free bodies start at `poses`. It compiles nothing.
bool export_moved(Arena* arena, const ExportedModel* trial, const Affine* poses,
                  ExportedModel* result, Error* error);

/// Starts as `{0}`.
typedef struct {
  int threads;         ///< 0 means one per core
  bool skip_textures;  ///< each object gets one plain colour
  bool skip_support;   ///< for a host that has its own table
  bool add_sensors;    ///< an `atrest.rest` sensor, "<object>_rest", on each free body
  bool skip_objects;   ///< leaves `objects` empty
  Progress progress;   ///< its step is "texture"
} ExportOptions;

/// The files for the user, with visuals and textures. Bodies stand at `poses`, or as estimated if
/// that is NULL. All of `files` lives in `arena`, and nothing of it in `scene`.
bool export_files(Arena* arena, const SceneParts* scene, const Affine* poses, ExportOptions options,
                  SceneFiles* files, Error* error);

#endif  // ATREST_MJCF_EXPORT_EXPORT_H_
