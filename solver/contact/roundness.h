// Round bodies: balls, and solids of revolution such as cans and bottles.
//
// The normal force on such a body has no torque about its axis, so nothing but friction or a
// neighbour keeps it from rolling. Its hulls have facets, however, on which it could stand on a
// slope of 15°. The force step therefore also tests it with the contacts of its smooth surface.
#ifndef ATREST_SOLVER_CONTACT_ROUNDNESS_H_
#define ATREST_SOLVER_CONTACT_ROUNDNESS_H_

#include "solver/body.h"

typedef enum { ROUND_NOT, ROUND_ABOUT_AXIS, ROUND_BALL } RoundKind;

typedef struct {
  RoundKind kind;
  Vec3 center;    ///< the centroid
  Vec3 axis;      ///< for ROUND_ABOUT_AXIS
  Vec3 own_axis;  ///< the same in the frame of body_placement
  /// The sine of the steepest slope on which it does not roll: its coefficient of rolling
  /// resistance.
  double resistance;
} Roundness;

/// To be found before seating, since a flat that seating presses into the hulls must not count.
/// The body must have been weighed. One without samples of its prior is not round.
Roundness roundness_of(const Body* body, Arena* scratch);

/// Moves the centre and the axis to where the body is now.
Roundness roundness_follow(Roundness round, const Body* body);

/// Where the smooth surface would take a force along `normal` that the hulls take at `point`: the
/// nearest place at which its torque is within the rolling resistance.
Vec3 round_contact(const Roundness* round, Vec3 point, Vec3 normal);

/// Where a weight at `point` would act if the body had no heavy side.
Vec3 round_center(const Roundness* round, Vec3 point);

/// Whether it would roll on a level table without first tipping over.
bool round_lies(const Roundness* round);

#endif  // ATREST_SOLVER_CONTACT_ROUNDNESS_H_
