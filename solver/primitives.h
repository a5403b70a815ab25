// Hulls of a body that stand for primitives, and how they stay such while the body changes. Their
// vertices follow the body's map, and the map may stretch only in ways that keep each one's kind.
#ifndef ATREST_SOLVER_PRIMITIVES_H_
#define ATREST_SOLVER_PRIMITIVES_H_

#include "geometry/primitive.h"
#include "solver/objective/motion.h"

bool body_has_primitive(const Body* body);

/// The primitive that a hull of the body has become, now that its vertices have moved.
Primitive primitive_now(const Body* body, int hull);

/// Adds the rows that keep the body's map from shearing a primitive, or from flattening a round
/// one.
void primitive_terms(Arena* arena, Motion motion, Terms* terms);

#endif  // ATREST_SOLVER_PRIMITIVES_H_
