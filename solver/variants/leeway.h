// How far each vertex of a shape may move in and out without changing what was seen, meeting
// another body or opening a contact. It is worked out once, and serves every variant.
#ifndef ATREST_SOLVER_VARIANTS_LEEWAY_H_
#define ATREST_SOLVER_VARIANTS_LEEWAY_H_

#include "solver/variants/walls.h"

/// A vertex of a hull, or a point of its surface that becomes one when it moves out.
typedef struct {
  Vec3 point;
  Vec3 outward, inward;  ///< its longest moves
  int contact;           ///< the contact with scenery that slides along with it, or -1
} Handle;

/// The hull's vertices come first, in their order.
typedef LIST(Handle) Handles;

/// Per hull of a sampled shape.
Handles* leeway_find(Arena* arena, Arena* scratch, const Shape* shape, Surroundings around);

#endif  // ATREST_SOLVER_VARIANTS_LEEWAY_H_
