// How a body's vertices move in one step, as unknowns of a least-squares problem.
#ifndef ATREST_SOLVER_OBJECTIVE_MOTION_H_
#define ATREST_SOLVER_OBJECTIVE_MOTION_H_

#include "solver/body.h"
#include "solver/linear/terms.h"

/// A vertex that has no unknown of its own is carried by the body's map.
enum { CARRIED = -1 };

typedef struct {
  const Body* body;
  int map;     ///< the first of four unknowns: the moves of the map's offset and of its columns
  int* slots;  ///< per vertex, its unknown or CARRIED
} Motion;

static inline void loosen_anchor(bool* loose, Anchor anchor) {
  for (int k = 0; k < anchor.count; k++) loose[anchor.vertex[k]] = true;
}

/// The `loose` vertices and those linked to them; the map carries the rest, which saves most of a
/// factorisation. NULL for a body with few vertices, which is loose all over.
const bool* motion_widen(Arena* arena, const Body* body, const bool* loose);

/// Numbers the unknowns from `*size` on. With `loose`, only the vertices that it marks get one.
Motion motion_create(Arena* arena, const Body* body, const bool* loose, int* size);

/// Adds to a spring `factor` times the move of an anchor.
void spring_add_anchor(Spring* spring, Motion motion, Anchor anchor, double factor);

/// Adds to a spring the move that the map gives to `share`·offset + linear·`rest`.
void spring_add_map(Spring* spring, Motion motion, double share, Vec3 rest);

/// The part of a spring along `direction`.
Row row_along(const Spring* spring, Vec3 direction);

void motion_apply(Motion motion, const Vec3* step, Body* body);

#endif  // ATREST_SOLVER_OBJECTIVE_MOTION_H_
