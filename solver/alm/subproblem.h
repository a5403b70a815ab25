// Sets up one island's subproblem from the scene as it stands, and writes the result back.
#ifndef ATREST_SOLVER_ALM_SUBPROBLEM_H_
#define ATREST_SOLVER_ALM_SUBPROBLEM_H_

#include "solver/alm/lagrangian.h"
#include "solver/alm/memory.h"

typedef struct {
  AlmIsland island;
  BodyMemory* memories;  ///< per body of the scene
  Lagrangian problem;
  Iterate at;
} Subproblem;

/// A fixed plane cannot move to the middle of the gap, so its barrier has twice the pair's clamp.
static inline double clamp_factor(const Pair* pair) {
  return pair->is_fixed ? 2 : 1;
}

/// Weighs the bodies and evaluates the start, where `at.cost` is infinite if two hulls overlap.
/// Without `has_objective`, the points are not matched, and only the residuals mean anything.
Subproblem subproblem_create(Arena* arena, const AlmMemory* memory, AlmIsland island,
                             double penalty, bool has_objective);

/// Sets the `residual` of its bodies.
void subproblem_note_residuals(Arena* scratch, const Subproblem* s);

/// Moves the bodies, and updates the memories. False if a hull has no volume left.
bool subproblem_apply(Arena* scratch, const Subproblem* s, Scene* scene);

#endif  // ATREST_SOLVER_ALM_SUBPROBLEM_H_
