// The reasons for which a body's estimate is wrong, and fails its scene.
#ifndef ATREST_SOLVER_REVIEW_FAULTS_H_
#define ATREST_SOLVER_REVIEW_FAULTS_H_

#include "solver/review/evidence.h"
#include "solver/seating/seating.h"

Fault fault_of(Arena* scratch, const Scene* scene, const Seating* seating, int b,
               const BodyEvidence* evidence);

/// As body_mass. But the moments of a crushed body are rounding errors. It is a misfit, and the
/// model that shows this must still compile, so it gets those of a ball.
MassProperties usable_mass(const Body* body);

#endif  // ATREST_SOLVER_REVIEW_FAULTS_H_
