// Learning which files MuJoCo's parser opens, such as those that a model includes.
#ifndef ATREST_PIPELINE_HOST_RECORDING_VFS_H_
#define ATREST_PIPELINE_HOST_RECORDING_VFS_H_

#include <mujoco/mujoco.h>

#include "scene_import/inputs.h"

/// A file system in which MuJoCo reads every absolute path through `inputs`. It lives in `arena`.
/// Call it, and use it, within simulator_call.
mjVFS* recording_vfs(Arena* arena, Inputs* inputs);

#endif  // ATREST_PIPELINE_HOST_RECORDING_VFS_H_
