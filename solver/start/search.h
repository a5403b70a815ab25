// Poses for a mesh that came without one.
#ifndef ATREST_SOLVER_START_SEARCH_H_
#define ATREST_SOLVER_START_SEARCH_H_

#include "solver/scene.h"
#include "solver/start/surface.h"

/// Writes at most `most` clearly different similarities that lay the surface over body `b`'s
/// points, the best first, and returns how many. An exact shape keeps its size.
int search_poses(Arena* scratch, const Scene* scene, int b, Hulls scenery, const Surface* surface,
                 int most, Affine* poses);

/// The share of the placed samples that are in empty space, in scenery or in another object. One
/// over background without depth, or outside all images, counts in part.
double share_misplaced(const Scene* scene, int b, Hulls scenery, const Vec3* samples, int count,
                       Affine pose);

/// What it costs, beside a mean loss, that a pose changes the size of the mesh. Growth costs more.
double resizing_cost(Affine pose);

#endif  // ATREST_SOLVER_START_SEARCH_H_
