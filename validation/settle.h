// The settle test, which decides "at rest" for both `fit` and `validate`: the whole scene runs from
// its start under one condition, and each free body is held to the limits of the ValidateOptions.
#ifndef ATREST_VALIDATION_SETTLE_H_
#define ATREST_VALIDATION_SETTLE_H_

#include <stdatomic.h>

#include "validation/conditions.h"
#include "validation/creep.h"
#include "validation/evidence.h"

/// A body at rest stays within the drift limit for this many seconds: under the plain condition,
/// unless the user asks for another time; under that in a fit with soft contacts; and under any
/// other.
enum { REST_SECONDS = 60, SOFT_REST_SECONDS = 10, MARGIN_SECONDS = 1 };

typedef struct {
  const Condition* condition;
  double tilt;  ///< radians, if the condition is a tilted one
  int integrator, substeps;
  double timestep;

  double horizon;  ///< s; the time that the bodies must stay for
  /// The run lasts `seconds`, and then doubles, up to `most_seconds`, while the answer is in doubt.
  /// The rest of the way to the horizon is forecast from each body's creep.
  double seconds, most_seconds;
  double calm;  ///< m; if no body has moved this far at a quarter of `seconds`, it ends there
  /// m/s; if above 0, nothing is forecast, and the run is in doubt while a body is faster than
  /// this.
  double still;
  bool stops_at_fault;  ///< it ends once a body has clearly left its place
  bool keeps_samples;   ///< record a series for each body
  Counts* most;         ///< raised to the counts of each step; may be NULL
  Progress progress;
  /// May be NULL. Once another thread sets it, settle_under starts no more runs, and its result
  /// means nothing.
  const atomic_bool* is_needless;
} SettlePlan;

/// The plain condition with the model's own step, simulated all the way to `horizon`.
SettlePlan settle_plan(const TestedModel* tested, double horizon);

/// The first limit that a body breaks, in this order.
typedef enum {
  VIOLATION_NONE,
  VIOLATION_DRIFT,
  VIOLATION_PENETRATION,
  VIOLATION_JITTER,  ///< it shakes faster than the stop speed
  VIOLATION_CREEP,   ///< its forecast is beyond the drift limit
} Violation;

typedef struct {
  Violation violation;
  SettleFigures figures;  ///< all but the tilt and the share of collapses
  double top_speed;       ///< of its fastest point
  Creep creep;            ///< zero if the run reached the horizon, or was cut short
  double forecast;        ///< m; its drift, plus its creep carried on to the horizon
  LIST(int) carriers;     ///< ids of the bodies that it rests on; 0 is the world
  Sample* samples;        ///< NULL unless the plan keeps them
} SettledBody;

typedef struct {
  SettledBody* bodies;  ///< per free body
  Evidence* evidence;   ///< per free body
  Sample* worst;        ///< per sample, the largest drift and penetration of any body
  int sample_count;
  double seconds;     ///< simulated
  bool is_cut_short;  ///< by a fault or a breakdown, so it says little of the bodies that stayed
  Check breakdown;    ///< has CAUSE_DIVERGES if MuJoCo warned or failed
  int culprit;        ///< the body that the breakdown points to, or -1
  /// A body that is not judged, and that moves fast enough at the end to reach one that is before
  /// the horizon; 0 if there is none.
  int intruder;
  double energy_gain;  ///< the most, as a height that lifts all free bodies
  double gained_at;    ///< when that passed the energy limit, or NAN
  Affine* after;       ///< per body of the model, at the last sample
} Settled;

/// Fails only if the caller cancels.
bool settle_run(Arena* arena, const TestedModel* tested, SettlePlan plan, Settled* result,
                Error* error);

/// The conditions under which a body does not rest.
typedef struct {
  const Condition* first;  ///< NULL if there is none
  unsigned rows;           ///< a bit for each, by its place in kConditions
} Failures;

static inline int count_rows(unsigned rows) {
  return __builtin_popcount(rows);
}

/// The number of conditions under which any body does not rest.
int scene_failures(const TestedModel* tested, const Failures* failed);

/// Runs `plan`, in parallel, under each condition whose kind is among the bits of `kinds`. Returns
/// each free body's failures. It reports no progress.
Failures* settle_under(Arena* arena, const TestedModel* tested, SettlePlan plan, unsigned kinds);

/// The same for the nudges. A run ends early once all bodies have come to rest again. `most` and
/// `is_needless` are as in a plan.
Failures* settle_nudged(Arena* arena, const TestedModel* tested, Counts* most,
                        const atomic_bool* is_needless);

#endif  // ATREST_VALIDATION_SETTLE_H_
