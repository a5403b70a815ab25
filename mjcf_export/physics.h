// The simulator's settings in an exported model.
#ifndef ATREST_MJCF_EXPORT_PHYSICS_H_
#define ATREST_MJCF_EXPORT_PHYSICS_H_

#include <mujoco/mujoco.h>

#include "mjcf_export/parts.h"

/// Sets the step, the friction cone, gravity and the size of MuJoCo's arena.
void physics_set_options(mjSpec* spec, const SceneParts* scene);

/// Sets how a collision geom meets others, all but its friction.
void physics_set_contact(mjsGeom* geom);

/// The longest step, in seconds, at which a dropped body does not pass into a hull this thick.
double physics_safe_step(double thickness, double gravity);

#endif  // ATREST_MJCF_EXPORT_PHYSICS_H_
