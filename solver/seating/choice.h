// The first half of a round of seating: which gaps are to carry load.
#ifndef ATREST_SOLVER_SEATING_CHOICE_H_
#define ATREST_SOLVER_SEATING_CHOICE_H_

#include "solver/seating/run.h"

/// Picks the sites to close: first within `reach`, then farther for a body that cannot stand, and
/// only then with other densities.
void choose_sites(const Run* run, double reach, double regularizer);

#endif  // ATREST_SOLVER_SEATING_CHOICE_H_
