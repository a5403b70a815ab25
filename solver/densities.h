// What balance needs to know and change of a body's densities, besides what solver/body.h has.
#ifndef ATREST_SOLVER_DENSITIES_H_
#define ATREST_SOLVER_DENSITIES_H_

#include "solver/body.h"

/// The centre of mass that it would have with one density.
Vec3 body_centroid(const Body* body);

/// Scales the densities so that the body has this mass, and each stays within its limits.
void body_set_mass(Body* body, double mass);

#endif  // ATREST_SOLVER_DENSITIES_H_
