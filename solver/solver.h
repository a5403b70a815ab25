// Observation → Estimate. Numerics only: no files, no MuJoCo, no printing.
#ifndef ATREST_SOLVER_SOLVER_H_
#define ATREST_SOLVER_SOLVER_H_

#include "core/arena.h"
#include "core/error.h"
#include "core/progress.h"
#include "scene/estimate.h"
#include "scene/observation.h"

typedef enum {
  METHOD_SEAT,    ///< seating alone
  METHOD_SPARCS,  ///< the augmented Lagrangian alone
  METHOD_BOTH,    ///< seating, then the augmented Lagrangian
} Method;

typedef struct {
  Method method;
  int threads;        ///< 0 means one per core
  int max_hulls;      ///< per object, before export adds feet; at least 1
  double cone_share;  ///< share of each friction cone that is free to use, in (0, 1]
  double tilt;        ///< radians of tilt that the balance should survive
  Progress progress;
} SolverOptions;

SolverOptions solver_default_options(void);

typedef struct Solver Solver;

/// Fits and seats the scene. The solver lives in `arena`; `observation` must outlive it. A scene
/// that cannot stand is no error: its bodies carry a Fault.
bool solver_run(Arena* arena, const Observation* observation, SolverOptions options,
                Solver** solver, Error* error);

/// Seats the scene again, with more margin for each body whose entry in `moved` is set.
bool solver_reseat(Solver* solver, const bool* moved, Error* error);

/// A copy of the current result, in `arena`.
Estimate solver_estimate(const Solver* solver, Arena* arena);

#endif  // ATREST_SOLVER_SOLVER_H_
