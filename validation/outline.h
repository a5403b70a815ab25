// The points by which a body's motion is measured.
#ifndef ATREST_VALIDATION_OUTLINE_H_
#define ATREST_VALIDATION_OUTLINE_H_

#include <mujoco/mujoco.h>

#include "core/arena.h"
#include "geometry/vec.h"

/// In the body's frame.
typedef struct {
  Vec3* points;
  int count;
} Outline;

/// The vertices of the collision meshes of a body and of those welded to it, and for any other
/// geom its outermost points. `data` holds the result of mj_kinematics.
Outline outline_build(Arena* arena, const mjModel* model, const mjData* data, int body);

/// The farthest that a point lies from itself under two maps.
double outline_displacement(Outline outline, Affine a, Affine b);

#endif  // ATREST_VALIDATION_OUTLINE_H_
