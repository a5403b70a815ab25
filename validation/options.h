// What to check, for how long, and against which limits. Metres, seconds and radians.
#ifndef ATREST_VALIDATION_OPTIONS_H_
#define ATREST_VALIDATION_OPTIONS_H_

#include "core/progress.h"

typedef enum { SUITE_SETTLE, SUITE_DROP, SUITE_SLIDE, SUITE_STEP, SUITE_COUNT } Suite;

typedef struct {
  /// Bits `1 << Suite`; a suite that is named must apply. 0 runs all, and leaves those that do not
  /// apply out of the verdict.
  unsigned suites;
  double dt;       ///< the sampling step; 0 is about 0.01
  int substeps;    ///< MuJoCo's step is dt / substeps; 0 keeps nearest to the model's own step
  double seconds;  ///< of a run; 0 is 60 to settle and 3 to drop or slide. A sweep takes 2 at most.
  const char* keyframe;  ///< the state to start from; NULL is the model's initial state
  const double* qpos;    ///< replaces the positions of that state; may be NULL
  /// The bodies before this one are simulated but not judged, such as those of a scene's host.
  int first_judged_body;
  bool is_own_scene;  ///< the model is as atrest writes one, so near_pairs.h applies

  double drift_limit;        ///< the farthest that a point of a body at rest may move
  double penetration_limit;  ///< the deepest that a contact at rest may be
  double energy_limit;       ///< the energy that a run may gain, as a height that lifts its bodies
  double tilt_limit;         ///< the tilt of gravity that each body must survive; 0 only measures
  double drop_height;
  double slide_speed;
  double stop_speed;   ///< a body has stopped once it is slower than this...
  double stop_window;  ///< ...for this long

  int threads;  ///< 0 is one per core
  Progress progress;
} ValidateOptions;

/// Its limits are also those of `fit`.
ValidateOptions validate_default_options(void);

/// False, with ERROR_INPUT, if the options contradict each other. The public API checks each one's
/// range.
bool validate_check_options(const ValidateOptions* options, Error* error);

/// "settle", "drop", "slide" or "step".
const char* suite_name(Suite suite);

/// The length of each of its runs.
double suite_seconds(const ValidateOptions* options, Suite suite);

/// Reads a list such as "settle,drop" into bits for `ValidateOptions.suites`.
bool suites_parse(const char* list, unsigned* suites, Error* error);

#endif  // ATREST_VALIDATION_OPTIONS_H_
