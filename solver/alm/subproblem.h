// Sets up a subproblem from the scene as it stands, minimises it, and writes the result back.
#ifndef ATREST_SOLVER_ALM_SUBPROBLEM_H_
#define ATREST_SOLVER_ALM_SUBPROBLEM_H_

#include "solver/alm/lagrangian.h"

typedef struct {
  Lagrangian problem;
  Iterate at;
  double range;  ///< m; the limit on a vertex's move, so that no omitted pair can collide
  double damping, least_damping;  ///< Levenberg's
  double small_gain;              ///< it ends when a full step gains less than this
} Subproblem;

typedef struct {
  const double* clamps;  ///< per body; a pair takes the wider
  double penalty, force_cost;
} Continuation;

/// Friction and multipliers carry over from the `earlier` one, which may be NULL, and matches that
/// cost more than they did there are dropped. False if two hulls overlap.
bool subproblem_create(Arena* arena, Scene* scene, Continuation continuation,
                       const Subproblem* earlier, Subproblem* subproblem);

/// Levenberg–Marquardt, never through an overlap. Returns the number of linear solves.
int subproblem_minimize(Arena* arena, Subproblem* subproblem, int max_solves);

/// False if a hull has no volume left.
bool subproblem_apply(const Subproblem* subproblem, Scene* scene);

#endif  // ATREST_SOLVER_ALM_SUBPROBLEM_H_
