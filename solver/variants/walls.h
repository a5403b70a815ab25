// Walls: planes that a hull must stay behind. A convex hull is behind a plane if its vertices are,
// so walls between two hulls keep them apart however each is changed.
#ifndef ATREST_SOLVER_VARIANTS_WALLS_H_
#define ATREST_SOLVER_VARIANTS_WALLS_H_

#include "solver/variants/shape.h"

typedef struct {
  Plane plane;
  double slack;  ///< m; how far a point may pass it
} Wall;

typedef LIST(Wall) Walls;

/// Every body's hulls in the model's frame, with how far they may grow.
typedef struct {
  Hull** hulls;     ///< per body
  double* reaches;  ///< m; per body
} Surroundings;

/// Adds a wall towards each hull of another body that hull `h` of the shape could meet. Two hulls
/// that both may grow get half of the gap each.
void walls_add_neighbors(Arena* arena, const Shape* shape, int h, Surroundings around,
                         Walls* walls);

/// The move from `start`, which is behind the walls, to about the nearest place to `start + wish`
/// that is behind them too.
Vec3 walls_limit_move(Walls walls, Vec3 start, Vec3 wish);

#endif  // ATREST_SOLVER_VARIANTS_WALLS_H_
