// MuJoCo pads a host's keyframes with zeros when it attaches bodies, which puts them at the origin.
#ifndef ATREST_ATTACH_KEYFRAMES_H_
#define ATREST_ATTACH_KEYFRAMES_H_

#include <mujoco/mujoco.h>

#include "core/arena.h"
#include "core/error.h"
#include "geometry/vec.h"

typedef LIST(double) Numbers;

/// What a scene adds to the end of each of a keyframe's arrays.
typedef struct {
  Numbers qpos, mpos, mquat;
} KeyTail;

/// The initial state of a scene that is placed at `pose`. It is worked out from the spec, since to
/// compile would need assets that only the caller may have.
bool keyframes_tail(Arena* arena, const mjSpec* scene, Affine pose, KeyTail* tail, Error* error);

/// Writes the tail over the padding. An array that a keyframe leaves out stays out.
void keyframes_extend(Arena* arena, mjSpec* host, const KeyTail* tail);

#endif  // ATREST_ATTACH_KEYFRAMES_H_
