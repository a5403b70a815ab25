// The shape step: move vertices, maps and planes so that loaded gaps close and nothing overlaps.
#ifndef ATREST_SOLVER_SEATING_SHAPES_H_
#define ATREST_SOLVER_SEATING_SHAPES_H_

#include "solver/contact/sites.h"
#include "solver/linear/least_squares.h"

typedef struct {
  double penalty;      ///< ρ, per m²
  double pair_range;   ///< m; hulls that are nearer than this are kept apart
  SolveLimits limits;  ///< its `threads` is ignored in favour of the scene's
} ShapeOptions;

/// Takes one step on the problem in shapes.c, and updates the bodies and the pairs' planes.
/// Returns the number of linear solves, or 0 if the numbers broke down.
int shape_step(Arena* scratch, Scene* scene, Pairs pairs, Sites sites, ShapeOptions options);

#endif  // ATREST_SOLVER_SEATING_SHAPES_H_
