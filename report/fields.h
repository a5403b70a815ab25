// The names and units of the figures, shared by report.json, the CSV files and the page.
#ifndef ATREST_REPORT_FIELDS_H_
#define ATREST_REPORT_FIELDS_H_

#include <stddef.h>

#include "validation/results.h"

typedef struct {
  const char* name;    ///< as people see it; NULL for a count
  double scale;        ///< from SI to that unit
  const char* suffix;  ///< of a CSV column, which holds SI
} Unit;

extern const Unit kCount, kRatio, kSeconds, kMilliseconds, kMillimetres, kDegrees, kKilograms,
    kMicrojoules, kWeights, kMetresPerSecond, kMillimetresPerSecond, kRadiansPerSecond;

/// A double in a struct. Lists of fields end with a NULL key.
typedef struct {
  const char *key, *label;
  const Unit* unit;
  size_t offset;
} Field;

static inline double field_value(const Field* field, const void* record) {
  return *(const double*)((const char*)record + field->offset);
}

typedef struct {
  const char* title;
  const char* row;       ///< what a case is, such as "body"
  const Field* figures;  ///< of a Case
  const Field* series;   ///< of a Sample, but for its time
} SuiteFields;

const SuiteFields* suite_fields(Suite suite);

/// Of a Case.
extern const Field kSnapshotFields[], kLargestStepFields[], kTravelFields[];
/// Of ValidateOptions.
extern const Field kThresholdFields[];

/// Over the cases that have the figure. For the tilt, less is worse, so `p95` is the 5th
/// percentile.
typedef struct {
  double median, p95, worst;
  const char* worst_name;  ///< NULL if no case has the figure
} Spread;

Spread field_spread(Arena* scratch, const Field* field, Cases cases);

#endif  // ATREST_REPORT_FIELDS_H_
