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
  int threads;    ///< 0 means one per core
  int max_hulls;  ///< per object, before export adds feet; at least 1
  /// m; how far the hulls of a given mesh may reach into its hollows, whatever `max_hulls` says.
  /// 0 chooses it for each object.
  double tolerance;
  double cone_share;  ///< share of each friction cone that is free to use, in (0, 1]
  double tilt;        ///< radians of tilt that the balance should survive
  Progress progress;
  /// May be NULL. Each object that it names starts from its hulls, densities and margin there, and
  /// not from its prior. Both are taken to share the user's world.
  const Estimate* previous;
  /// May be NULL. Per object: it keeps exactly what `previous` has, unless it then overlaps or
  /// cannot stand, or a retry names it or a body that it touches. It means nothing for an object
  /// that `previous` lacks.
  const bool* frozen;
  /// May be NULL. Per object: its shape in `previous` is right, so it yields no more than an exact
  /// one does.
  const bool* rigid;
  bool share_shapes;  ///< objects that look alike get one shape, as declared groups always do
  bool is_light;      ///< each object gets primitives and few small hulls, unless it has those in
                      ///< `previous`
} SolverOptions;

typedef struct Solver Solver;

/// Fits and seats the scene. The solver lives in `arena`; `observation` and what the options point
/// to must outlive it. A scene that cannot stand is no error: its bodies carry a Fault, or
/// are held if nothing is beneath them.
bool solver_run(Arena* arena, const Observation* observation, SolverOptions options,
                Solver** solver, Error* error);

/// Widens the Margin of each object whose entry in `moved` is set, and balances the scene again.
bool solver_reseat(Solver* solver, const bool* moved, Error* error);

/// A copy of the current result, in `arena`. It may outlive the solver.
Estimate solver_estimate(const Solver* solver, Arena* arena);

#endif  // ATREST_SOLVER_SOLVER_H_
