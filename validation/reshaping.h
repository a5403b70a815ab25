// Remedies that change what collides, or where a body's mass is. Each is a RemedyKind's `propose`.
#ifndef ATREST_VALIDATION_RESHAPING_H_
#define ATREST_VALIDATION_RESHAPING_H_

#include "validation/fault.h"

/// Lets each body collide with what it stands on, if it collides with none of that.
void let_collide(Arena* arena, const Fault* fault, double level, Edits* edits);

/// Replaces each plane that a mesh touches by a box with the same top.
void box_for_plane(Arena* arena, const Fault* fault, double level, Edits* edits);

/// Moves a centre of mass that lies outside its body's collision geoms to the middle of them.
void center_mass(Arena* arena, const Fault* fault, double level, Edits* edits);

#endif  // ATREST_VALIDATION_RESHAPING_H_
