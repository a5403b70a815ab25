// A scene as MuJoCo's editable model.
#ifndef ATREST_MJCF_EXPORT_SPEC_H_
#define ATREST_MJCF_EXPORT_SPEC_H_

#include <mujoco/mujoco.h>

#include "mjcf_export/parts.h"

/// The spec lives in `arena`, and its meshes name the scene's assets. Bodies stand at `poses`.
/// Call it within simulator_call.
mjSpec* spec_build(Arena* arena, const SceneParts* scene, const Affine* poses);

#endif  // ATREST_MJCF_EXPORT_SPEC_H_
