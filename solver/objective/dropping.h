// Matching again can raise terms II and III, since the union's surface changes. Dropping those that
// grew most keeps the objective from rising.
#ifndef ATREST_SOLVER_OBJECTIVE_DROPPING_H_
#define ATREST_SOLVER_OBJECTIVE_DROPPING_H_

#include "solver/linear/terms.h"

/// Writes the cost at `x` of each row that has a `match` to costs[match], and 0 to the others.
void note_match_costs(const Terms* terms, const Vec3* x, double* costs, int count);

/// Takes the weight from matched rows, those that grew most first, until they cost no more at zero
/// than the `count` noted `costs` did together. Returns how many it dropped.
int drop_grown_matches(Arena* scratch, Terms* terms, const double* costs, int count);

#endif  // ATREST_SOLVER_OBJECTIVE_DROPPING_H_
