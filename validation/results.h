// What the suites measure. SI units and radians; a figure that could not be measured is NAN.
#ifndef ATREST_VALIDATION_RESULTS_H_
#define ATREST_VALIDATION_RESULTS_H_

#include "geometry/vec.h"
#include "validation/edits.h"
#include "validation/validate.h"

/// A body counts as separated from the support once it is this far above it, in metres.
static const double kClearanceTolerance = 1e-3;
/// Two runs with one inner step must agree this well, in metres and in metres per second.
static const double kAgreementTolerance = 1e-9;

/// A suite is never flagged: that is for a row that gives a warning.
typedef enum { STATUS_DOES_NOT_APPLY, STATUS_PASS, STATUS_FLAGGED, STATUS_FAIL } Status;

typedef enum {
  CAUSE_NONE,
  CAUSE_DIVERGES,
  CAUSE_STARTS_OVERLAPPING,
  CAUSE_STARTS_MOVING,
  CAUSE_FLOATS,
  CAUSE_SLIPS,
  CAUSE_TIPS,
  CAUSE_JITTERS,
  CAUSE_SINKS,
  CAUSE_PUSHED,
  CAUSE_UNSTEADY,
  CAUSE_GAINS_ENERGY,
  CAUSE_TUNNELS,
  CAUSE_DID_NOT_STOP,
  CAUSE_UNEXPECTED,
} Cause;

/// A change that cures failures, and so proves their cause.
typedef struct {
  int number;  ///< from 1, in the order in which they were found
  const char *reason, *advice;
  Edits edits;               ///< none if it cannot be tried, and the cause was shown in another way
  LIST(const char*) bodies;  ///< that it cures
  double drift, seconds;     ///< the most that those then drift, and in how long a run
  bool reveals_more;         ///< one of them then fails in another way
} Remedy;

/// A trial of a remedy on the failure of one body, or of the scene.
typedef struct {
  Suite suite;
  const char *body, *name;
  const char* outcome;  ///< why it was rejected; NULL if it works
  double drift;
} Attempt;

typedef LIST(Attempt) Attempts;

typedef struct {
  LIST(const Remedy*) remedies;
  Attempts attempts;
  bool passes;        ///< a copy with all the remedies does
  bool is_cut_short;  ///< by the limit on trials
} Proof;

/// The answer for a body, a gate or an expected relation.
typedef struct {
  const char* name;
  Status status;
  Cause cause;           ///< what was seen
  double time;           ///< when it failed
  const char* detail;    ///< may be NULL
  const Remedy* remedy;  ///< the first that cures it; NULL while its reason is not known
} Check;

typedef LIST(Check) Checks;

/// One instant of a run. Each suite fills in the part that it reports.
typedef struct {
  double time;
  double drift, rotation, penetration, kinetic_energy, total_energy;
  double height, vertical_speed, clearance, contacts;
  double position, speed, angular_speed;
} Sample;

typedef struct {
  double penetration, kinetic_energy;
  double residual;  ///< the net wrench on the body, in its own weights
} Snapshot;

typedef struct {
  double drift, rotation, penetration, kinetic_energy;  ///< the largest of the run
  double jitter;          ///< root mean square speed in the second half of the run
  double tilt;            ///< the largest tried that it survives
  double collapse_share;  ///< of the nudges, those that it does not survive
  double moved;           ///< the farthest that a point ends from its start
  Snapshot before, after;
} SettleFigures;

typedef struct {
  double dt, substeps, timestep, updates, samples;
  double first_contact, penetration_proxy, separated, rebound_speed, tail_error;
} DropFigures;

typedef struct {
  double friction, coulomb_distance, stop_distance, stop_time, final_speed;
} SlideFigures;

typedef struct {
  double timestep, drift, penetration;
} StepFigures;

typedef struct {
  double thickness, speed, travel, safe_timestep;
} TravelFigures;

/// A row of a suite: one body, or one setting.
typedef struct {
  Check check;
  union {
    SettleFigures settle;
    DropFigures drop;
    SlideFigures slide;
    StepFigures step;
    TravelFigures travel;
  } figures;
  Sample* samples;
  int sample_count;
} Case;

typedef struct {
  Case* items;
  int count;
} Cases;

typedef struct {
  bool ran;
  Status status;
  const char* note;  ///< its headline figure, or why it does not apply
  double seconds;    ///< simulated in each run, at most
  Checks gates;      ///< in order
  Checks failures;   ///< the earliest first
  Cases cases;
} SuiteResult;

struct Validation {
  const char* title;
  const mjModel* model;  ///< NULL for the reference experiments
  const char* integrator;
  ValidateOptions options;  ///< with `dt` and `substeps` as they were used
  Status status;
  SuiteResult suites[SUITE_COUNT];
  Cases largest_steps;     ///< per integrator, with StepFigures
  Cases travels;           ///< per free body, with TravelFigures
  Affine *before, *after;  ///< per body of the model, around the settle run; NULL without one
  Check scene;             ///< of the settle run as a whole
  Proof proof;             ///< empty unless a model fails
  LIST(const char*) warnings;
};

/// "pass", "flagged", "fail" or "does not apply".
const char* status_name(Status status);

/// Such as "starts overlapping"; NULL for CAUSE_NONE.
const char* cause_name(Cause cause);

/// Such as "0.25 mm" or "4.9 m".
const char* length_text(Arena* arena, double metres);

/// Such as "a, b and c", or with `most` 2, "a, b and 1 more".
const char* list_text(Arena* arena, const char* const* items, int count, int most);

static inline Check check_passed(const char* name, const char* detail) {
  return (Check){name, STATUS_PASS, CAUSE_NONE, NAN, detail, NULL};
}
static inline Check check_skipped(const char* name, const char* why) {
  return (Check){name, STATUS_DOES_NOT_APPLY, CAUSE_NONE, NAN, why, NULL};
}
static inline Check check_failed(const char* name, Cause cause, double time, const char* detail) {
  return (Check){name, STATUS_FAIL, cause, time, detail, NULL};
}

/// Room for `count` cases.
Cases cases_create(Arena* arena, int count);

/// Files a failure by its time.
void suite_add_failure(Arena* arena, SuiteResult* suite, Check failure);

/// Adds the failures among the cases, and sets the status: a pass needs a case that passes.
void suite_conclude(Arena* arena, SuiteResult* suite);

#endif  // ATREST_VALIDATION_RESULTS_H_
