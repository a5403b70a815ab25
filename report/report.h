// What `fit` found, as report.json. Metres, kilograms, seconds and radians.
#ifndef ATREST_REPORT_REPORT_H_
#define ATREST_REPORT_REPORT_H_

#include "core/arena.h"
#include "report/variants.h"
#include "scene/earlier.h"
#include "scene/estimate.h"
#include "scene/observation.h"
#include "validation/counts.h"

/// The value of the key "atrest" in each report.json.
enum { REPORT_FORMAT = 1 };

typedef LIST(const char*) TextList;

typedef struct {
  const EstimatedBody* body;
  Affine pose;  ///< as written in the model

  const char* status;
  const char* reason;  ///< why it fails; NULL if it does not
  double settling, drift, rotation, creep, forecast, penetration;
  TextList rests_on;
} ObjectReport;

/// What became of an object since the earlier result of a refit.
typedef struct {
  bool has_come;  ///< it is none of the earlier objects, so `fate` and `shape` mean nothing
  Fate fate;
  ShapeChange shape;
  double distance, rotation;  ///< of its centre of mass, and of its frame; NaN if unknown
} ObjectChange;

typedef struct {
  ObjectChange* objects;  ///< per object
  TextList went;
} Changes;

typedef struct {
  double import, perceive, estimate, export, settle, variants;
} StageSeconds;

typedef struct {
  int object, hull;
  double thickness, safe_step;
} ThinnestHull;

/// An option as the fit used it.
typedef struct {
  const char* name;
  const char* unit;  ///< may be NULL
  const char* text;  ///< may be NULL
  double number;     ///< the value of every other kind
  enum { REPORTED_BOOL, REPORTED_INT, REPORTED_NUMBER, REPORTED_TEXT } kind;
  const double* numbers;  ///< those that `text` spells, if it is a list of them; or else NULL
  int count;
} ReportedOption;

enum { MOST_REPORTED_OPTIONS = 64 };

typedef struct {
  ReportedOption items[MOST_REPORTED_OPTIONS];
  int count;
} ReportedOptions;

typedef struct {
  const char *version, *mujoco_version;
  const char* method;
  ReportedOptions options;
  struct {
    double timestep, seconds, horizon, drift_limit, penetration_limit, sinking;
  } settle;
  Capacity capacity;
  bool at_rest;
  int attempts;
  StageSeconds seconds;
  const Observation* observation;
  const Estimate* estimate;
  const ObjectReport* objects;  ///< per object
  ThinnestHull thinnest;
  VariantReports variants;
  TextList warnings;
  const char* const* mesh_hashes;  ///< per object, NULL where its shape is guessed; may be NULL
  const Changes* changes;          ///< NULL unless the fit is a refit
} FitReport;

/// JSON text that ends in a newline. A number that is not finite is written as null.
const char* report_json(Arena* arena, const FitReport* report);

#endif  // ATREST_REPORT_REPORT_H_
