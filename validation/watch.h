// Letting the whole scene run from its start, and judging each free body.
#ifndef ATREST_VALIDATION_WATCH_H_
#define ATREST_VALIDATION_WATCH_H_

#include "validation/tested_model.h"

typedef struct {
  mjOption physics;
  int substeps;
  double seconds;
  bool keeps_bodies;    ///< record a series for each body, and the poses at the end
  bool stops_at_fault;  ///< end once a body has clearly left
  Progress progress;
} WatchPlan;

typedef struct {
  Cases bodies;   ///< with SettleFigures, all but the tilt
  Sample* worst;  ///< per sample, the largest drift and penetration of any body
  int sample_count;
  double* speeds;      ///< per free body, the fastest that it went
  Check fault;         ///< of the scene as a whole: it diverges or gains energy; or a pass
  double energy_gain;  ///< the most, as a height that lifts all free bodies
  Affine* after;       ///< per body of the model, at the last sound sample
} Watched;

/// With the tested model's own physics.
WatchPlan watch_plan(const TestedModel* tested, double seconds);

/// Fails only if the caller cancels.
bool watch_scene(Arena* arena, Arena* scratch, const TestedModel* tested, const WatchPlan* plan,
                 Watched* result, Error* error);

/// The failure that explains most: a breakdown, else the earliest body's, else a gain of energy.
/// NULL if there is none.
const Check* watched_failure(const Watched* watched);

#endif  // ATREST_VALIDATION_WATCH_H_
