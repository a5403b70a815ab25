// The user's own model, which the scene is to live in.
#ifndef ATREST_PIPELINE_HOST_HOST_H_
#define ATREST_PIPELINE_HOST_HOST_H_

#include <mujoco/mujoco.h>

#include "geometry/vec.h"
#include "scene_import/inputs.h"

typedef struct {
  // The caller sets these.
  const char* path;
  const char* keyframe;  ///< its state in the picture; NULL is its initial state
  const char* prefix;    ///< goes before the scene's names
  Affine pose;           ///< the scene's frame to the host's; it turns only about z

  mjSpec* spec;          ///< names its assets by absolute paths
  const mjModel* model;  ///< without the scene
  const mjData* data;    ///< the kinematics of its state in the picture
  const char* xml;       ///< all of it in one text, to tell when it changes
} Host;

/// Completes `host`, in `arena`. `inputs` records its files.
bool host_load(Arena* arena, Inputs* inputs, Host* host, Error* error);

/// Whether a geom of the host has no joint between itself and the world.
bool host_geom_is_fixed(const Host* host, int geom);

/// Compiles a spec of the host's and writes it as XML, within simulator_call. NULL leaves MuJoCo's
/// reason in `refusal`.
mjModel* host_compile_and_write(Arena* arena, mjSpec* spec, const mjVFS* vfs, const char** xml,
                                char* refusal, int refusal_size);

#endif  // ATREST_PIPELINE_HOST_HOST_H_
