// The least friction with which each object of a balanced scene still stands.
#ifndef ATREST_SOLVER_SEATING_LEAST_FRICTION_H_
#define ATREST_SOLVER_SEATING_LEAST_FRICTION_H_

#include "solver/contact/sites.h"

/// Writes, per object, the smallest Coulomb coefficient at its own sites with which the scene
/// balances under upright gravity, while all other sites keep theirs. It is 0 for a static object,
/// and INFINITY for one that no friction holds, such as one that tips or touches nothing. A pile
/// with no `wanted` body keeps its entries; NULL stands for all.
void least_frictions_find(Arena* scratch, const Scene* scene, Pairs pairs, Sites sites,
                          const bool* wanted, double* least_frictions);

#endif  // ATREST_SOLVER_SEATING_LEAST_FRICTION_H_
