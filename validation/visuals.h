// Where what is drawn is not what collides.
#ifndef ATREST_VALIDATION_VISUALS_H_
#define ATREST_VALIDATION_VISUALS_H_

#include "simulator/simulator.h"
#include "validation/tested_model.h"

/// Warns of each rigid free body whose visual meshes end far from its collision geoms, and of each
/// free body that starts on a collision geom far from the mesh that is drawn there.
bool visuals_compare(Arena* arena, const TestedModel* tested, Warnings* warnings, Error* error);

#endif  // ATREST_VALIDATION_VISUALS_H_
