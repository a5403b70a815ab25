// Whether the scene allows an object another shape than the one that was fitted to it alone.
#ifndef ATREST_SOLVER_ALIKE_OBJECTION_H_
#define ATREST_SOLVER_ALIKE_OBJECTION_H_

#include "solver/scene.h"

/// The least gap between a surface's underside and the scenery or an object other than `b`, up to
/// the object's radius.
double gap_beneath(const Scene* scene, int b, const Surface* surface);

/// The longest stretch of any edge of the body's hulls that lies well in empty space.
double longest_stray(const Body* body, const Visibility* visibility);

/// In what `trial` does clearly worse than object `b` as the scene has it, if in anything. The
/// limits are multiplied by `lenience`.
Departure objection_to(Arena* scratch, const Scene* scene, int b, const Body* trial,
                       double lenience);

/// Whether two bodies reach far into each other.
bool bodies_collide(Arena* scratch, const Body* a, const Body* b);

#endif  // ATREST_SOLVER_ALIKE_OBJECTION_H_
