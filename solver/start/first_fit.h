// Gives a body its first hulls, and fits them to its points while no contact acts on it.
#ifndef ATREST_SOLVER_START_FIRST_FIT_H_
#define ATREST_SOLVER_START_FIRST_FIT_H_

#include "solver/scene.h"

/// The place of a camera that saw the body.
Vec3 eye_of(const Scene* scene, const Body* body);

/// Fits the hulls that the body has. Like the functions below, it is false if no solid is left.
bool fit_body(Arena* scratch, const Scene* scene, Body* body);

/// Fits `hulls`, with `surface` as their prior.
bool fit_hulls(Arena* arena, Arena* scratch, const Scene* scene, const Surface* surface,
               Hulls hulls, Body* body);

/// Fits the decomposition of a registered surface, or a cuboid if that fits about as well. If the
/// shape `is_shared`, other objects show its hidden sides, so all sides are cut with the same care.
bool fit_surface(Arena* arena, Arena* scratch, const Scene* scene, Surface* surface, bool is_shared,
                 Body* body);

#endif  // ATREST_SOLVER_START_FIRST_FIT_H_
