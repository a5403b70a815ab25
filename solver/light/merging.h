// Fewer hulls for the same solid, by merging neighbours.
#ifndef ATREST_SOLVER_LIGHT_MERGING_H_
#define ATREST_SOLVER_LIGHT_MERGING_H_

#include "solver/decomposition/decomposition.h"
#include "solver/objective/visibility.h"

typedef LIST(Hulls) Stages;

/// From `hulls` themselves, whose outer surface is `surface`, down to the fewest hulls that stay
/// out of empty space, and cover the surface's samples to a weighted root mean square depth under
/// `deepest`. Each stage has one hull less than the last.
Stages merge_hulls(Arena* arena, const Surface* surface, const Visibility* visibility, Hulls hulls,
                   double deepest);

#endif  // ATREST_SOLVER_LIGHT_MERGING_H_
