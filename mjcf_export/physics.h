// The simulator's settings in an exported model.
#ifndef ATREST_MJCF_EXPORT_PHYSICS_H_
#define ATREST_MJCF_EXPORT_PHYSICS_H_

#include "core/text.h"
#include "mjcf_export/parts.h"

/// Writes the elements for the friction cone, gravity and the size of MuJoCo's arena.
void physics_write_options(Text* xml, const SceneParts* scene);

/// Writes the attributes for how a collision geom meets others, all but its friction.
void physics_write_contact(Text* xml);

/// Writes the attribute that keeps a foot's contact rigid on a table whose settings are a host's.
void physics_write_table_contact(Text* xml);

/// The longest step, in seconds, at which a dropped body does not pass into a hull this thick.
double physics_safe_step(double thickness, double gravity);

#endif  // ATREST_MJCF_EXPORT_PHYSICS_H_
