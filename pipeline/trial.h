// One estimate put to the test in MuJoCo: export it, let it settle, and see whether the settled
// model stays, both as it stands and under the other conditions of validation/conditions.h.
#ifndef ATREST_PIPELINE_TRIAL_H_
#define ATREST_PIPELINE_TRIAL_H_

#include "mjcf_export/export.h"
#include "pipeline/host/host.h"
#include "pipeline/stopwatch.h"
#include "report/report.h"
#include "validation/settle.h"

/// What became of an object, from the best to the worst.
typedef enum {
  OUTCOME_RESTS,      ///< or it is static
  OUTCOME_SHIFTED,    ///< it rests, but settled off its feet, where the solver checked no margin
  OUTCOME_FRAGILE,    ///< it rests with its margin, but collapses after a nudge
  OUTCOME_NO_MARGIN,  ///< it rests, but moves under another condition, or is sunk past its feet
  OUTCOME_UNPROVEN,   ///< it stayed, but the solver finds fault with it, it is held, or the test
                      ///< ended early
  OUTCOME_MOVED,      ///< it was not shown to rest, and it moved or broke a limit
} Outcome;

typedef struct TrialRuns TrialRuns;

typedef struct {
  const Estimate* estimate;
  Model model;  ///< islands whose free bodies rest are in their settled state, others as estimated
  TrialRuns* islands;  ///< see island_runs.h
  int island_count;
  double timestep;  ///< s
  ValidateOptions limits;
  double horizon;  ///< s; how long the bodies must keep those limits
  double sinking;  ///< m; how much farther soft contacts let a body settle from the estimate
  bool at_rest;
  bool is_confirmed;      ///< by trial_confirm
  Outcome* outcomes;      ///< per object
  ObjectReport* objects;  ///< per object
  int collapses;      ///< summed over the islands: the nudges after which an object left its place
  Affine* after;      ///< per object: its pose when the run that gave the verdict ended
  double seconds;     ///< simulated in the longest such run
  Capacity capacity;  ///< over all runs, and with the host if there is one
  TextList warnings, compiler_warnings;
} Trial;

typedef struct {
  ContactProfile profile;
  const Host* host;    ///< the scene is tested inside it; may be NULL
  double tilt;         ///< radians, of the tilted conditions; 0 tests only the plain condition
  bool skips_nudges;   ///< they take most of the time, and only ever give a warning
  bool is_patient;     ///< the run that gives the verdict is as long as it is for a scene in doubt
  bool is_from_flags;  ///< as in the Frames
  int threads;
  Progress progress;
  const Model* model;  ///< may be NULL; the estimate's geoms, if they are not to be built anew
  /// May be NULL. A trial of the same objects with the same options, which must outlive this one.
  /// An island that has not changed since keeps its runs.
  const Trial* earlier;
} TrialOptions;

/// The trial lives in `arena`; `estimate` must outlive it.
bool trial_run(Arena* arena, const Estimate* estimate, TrialOptions options, Stopwatch* stopwatch,
               Trial* trial, Error* error);

/// Gives the settled model of a trial at rest a long run, as it will be written, and takes the
/// verdict from that. A body at the limit of its balance can stay for a second and then give way.
bool trial_confirm(Arena* arena, TrialOptions options, Stopwatch* stopwatch, Trial* trial,
                   Error* error);

#endif  // ATREST_PIPELINE_TRIAL_H_
