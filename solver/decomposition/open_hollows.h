// The decomposition that keeps bores, slots and handles open.
#ifndef ATREST_SOLVER_DECOMPOSITION_OPEN_HOLLOWS_H_
#define ATREST_SOLVER_DECOMPOSITION_OPEN_HOLLOWS_H_

#include "solver/decomposition/decomposition.h"
#include "solver/decomposition/hollows.h"

/// Whether the hulls reach so far into the hollows that others are called for.
bool blocks_hollows(const Hollows* hollows, Hulls hulls);

/// False if a quick look shows that open_hollows would keep `coarse`, without a given tolerance.
bool may_need_opening(Arena* scratch, const Surface* surface, bool is_exact, Hulls coarse,
                      int max_hulls);

/// Hulls that leave the hollows open, the largest first; or `coarse`, if those do so already, or if
/// `max_hulls` allow no better. A tolerance that the user gave takes as many hulls as it needs.
/// Like decompose, it shares the threads of the task that calls it.
Hulls open_hollows(Arena* arena, Hollows* hollows, Hulls coarse, int max_hulls);

#endif  // ATREST_SOLVER_DECOMPOSITION_OPEN_HOLLOWS_H_
