// The lines of sight through an object's mask. Each must meet the object, whether or not its pixel
// has a depth.
#ifndef ATREST_SOLVER_OBJECTIVE_SILHOUETTE_H_
#define ATREST_SOLVER_OBJECTIVE_SILHOUETTE_H_

#include "solver/objective/visibility.h"

typedef struct {
  Vec3 eye, direction;  ///< in the model's frame; the direction is a unit vector
  double range;         ///< m; the distance to the pixel's reading, or 0 if it has none
} SightLine;

/// An even sample of the mask's pixels in all views, without those of its rim.
typedef LIST(SightLine) Silhouette;

/// One per object.
Silhouette* silhouettes_find(Arena* arena, const Visibility* visibility, int object_count);

/// The share of its lines that have no depth.
double share_without_depth(Silhouette silhouette);

#endif  // ATREST_SOLVER_OBJECTIVE_SILHOUETTE_H_
