// Finding the pose of an earlier object on the points of a present one.
#ifndef ATREST_SOLVER_TRACKING_RELOCATION_H_
#define ATREST_SOLVER_TRACKING_RELOCATION_H_

#include "solver/tracking/agreement.h"

typedef struct {
  Affine pose;
  Agreement agreement;
} Placement;

/// The best pose near `start`.
Placement relocate_near(const Tracker* tracker, int known, int object, Affine start);

/// The best pose anywhere. It may not be supported.
Placement relocate(Arena* scratch, const Tracker* tracker, int known, int object);

/// The mean distance between the places of its surface under two poses.
double way_between(const Known* known, Affine a, Affine b);

#endif  // ATREST_SOLVER_TRACKING_RELOCATION_H_
