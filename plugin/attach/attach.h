// Putting a scene into a host's model, such as a robot's.
#ifndef ATREST_ATTACH_ATTACH_H_
#define ATREST_ATTACH_ATTACH_H_

#include <mujoco/mujoco.h>

#include "core/arena.h"
#include "core/error.h"
#include "geometry/vec.h"

/// Attaches a copy of `scene` to the host's world, with `prefix` before each name. `pose` maps the
/// scene's frame to the host's, and must be rigid. The host's keyframes get the new bodies at their
/// initial poses, its arena and offscreen buffer grow to suit, and its options stay, unless it asks
/// for a merge. Nothing is compiled and no asset is read. The host does not depend on the arena or
/// on `scene` afterwards. A bad pose or a name that is taken leaves the host as it was.
bool attach_scene(Arena* arena, mjSpec* host, const mjSpec* scene, const char* prefix, Affine pose,
                  Error* error);

#endif  // ATREST_ATTACH_ATTACH_H_
