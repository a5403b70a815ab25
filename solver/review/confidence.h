// How much of a body's estimate was observed, and the reasons for which it may be wrong.
#ifndef ATREST_SOLVER_REVIEW_CONFIDENCE_H_
#define ATREST_SOLVER_REVIEW_CONFIDENCE_H_

#include "solver/review/evidence.h"
#include "solver/seating/seating.h"

Confidence confidence_of(const Scene* scene, const Seating* seating, int b,
                         const BodyEvidence* evidence);

#endif  // ATREST_SOLVER_REVIEW_CONFIDENCE_H_
