// One estimate put to the test: export it, let it settle, and see whether the settled model stays.
#ifndef ATREST_PIPELINE_TRIAL_H_
#define ATREST_PIPELINE_TRIAL_H_

#include "core/progress.h"
#include "mjcf_export/export.h"
#include "pipeline/stopwatch.h"
#include "report/report.h"
#include "validation/settle.h"

/// A contact at rest may be this deep, in metres. A body in a deeper one is wedged, not carried.
static const double kPenetrationLimit = 3e-4;

typedef struct {
  ExportedModel model;
  SettleOptions options;
  Settled settled;
} Simulation;

typedef struct {
  SceneParts parts;
  Simulation settling;    ///< the run from the estimate
  ExportedModel model;    ///< in its settled state if it is at rest, and otherwise as estimated
  ObjectReport* objects;  ///< per body
  bool* moved;            ///< per body: MuJoCo found fault with it
  const Affine* after;    ///< per body: its pose when the last run ended
  bool at_rest;
  bool is_brief;  ///< its check was cut short, so its verdict only guides a retry
  int moved_count;
  bool* shaky;  ///< per body: it rests, but with no margin; that counts as having moved
  int shaky_count;
  int unproven_count;     ///< free bodies that fail or are untested
  double worst_forecast;  ///< m
  double seconds;         ///< simulated in the run that gave the verdict
} Trial;

typedef struct {
  int threads;
  Progress progress;
  HostSettings host;
  bool may_retry;  ///< lets the check be brief if a body has already called for a retry
  double tilt;     ///< radians; above 0, a scene at rest gets a margin_probe with this tilt
} TrialOptions;

/// The trial lives in `arena`; `observation` and `estimate` must outlive it.
bool trial_run(Arena* arena, const Observation* observation, const Estimate* estimate,
               TrialOptions options, Stopwatch* watch, Trial* trial, Error* error);

/// Gives a brief trial its check in full.
bool trial_complete(Arena* arena, TrialOptions options, Stopwatch* watch, Trial* trial,
                    Error* error);

/// Whether `a` came closer to rest than `b`.
bool trial_is_better(const Trial* a, const Trial* b);

#endif  // ATREST_PIPELINE_TRIAL_H_
