// Convex decomposition: fast and coarse, since the fit refines it. Cavities stay open.
#ifndef ATREST_SOLVER_DECOMPOSITION_DECOMPOSITION_H_
#define ATREST_SOLVER_DECOMPOSITION_DECOMPOSITION_H_

#include "core/arena.h"
#include "geometry/hull.h"
#include "solver/start/surface.h"

typedef LIST(Hull) Hulls;

/// At most `max_hulls` hulls that overlap a little, the largest first. Call it from a task of
/// parallel_for, whose threads it shares.
Hulls decompose(Arena* arena, const Surface* surface, int max_hulls);

/// A hull of few vertices, and not too thin, around `corners`, which it may move. Empty on failure.
Hull solid_hull(Arena* arena, Arena* scratch, Units units, Vec3* corners, int count,
                int max_vertices);

#endif  // ATREST_SOLVER_DECOMPOSITION_DECOMPOSITION_H_
