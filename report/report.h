// What `fit` found, as report.json. Metres, kilograms, seconds and radians.
#ifndef ATREST_REPORT_REPORT_H_
#define ATREST_REPORT_REPORT_H_

#include "core/arena.h"
#include "scene/estimate.h"

typedef LIST(const char*) TextList;

typedef struct {
  const char* name;
  const EstimatedBody* body;
  Affine pose;  ///< as written in the model
  bool is_static;
  double friction;
  const char* status;
  const char* reason;  ///< why it fails; NULL if it does not
  double settling, drift, rotation, creep, forecast, penetration;
  TextList rests_on;
} ObjectReport;

typedef struct {
  double import, estimate, export, settle;
} StageSeconds;

typedef struct {
  int object, hull;
  double thickness, safe_step;
} ThinnestHull;

typedef struct {
  int threads, max_hulls, retries;
  double cone_share, tilt;
  bool texture, sensors, support;
  const char* host;  ///< may be NULL
} ReportedOptions;

typedef struct {
  const char *version, *mujoco_version;
  const char* method;  ///< NULL is "seat"
  ReportedOptions options;
  struct {
    double timestep, seconds, horizon, drift_limit, penetration_limit;
  } settle;
  bool at_rest;
  int attempts;
  StageSeconds seconds;
  const Estimate* estimate;
  const ObjectReport* objects;  ///< per body of the estimate
  ThinnestHull thinnest;
  TextList warnings;
} FitReport;

static inline const char* report_method(const FitReport* report) {
  return report->method ? report->method : "seat";
}

/// JSON text that ends in a newline. A number that is not finite is written as null.
const char* report_json(Arena* arena, const FitReport* report);

#endif  // ATREST_REPORT_REPORT_H_
