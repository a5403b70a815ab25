// The report.json of an export: what the stored report says of the views, and what the new test
// has measured.
#ifndef ATREST_PIPELINE_EXPORT_EXPORT_REPORT_H_
#define ATREST_PIPELINE_EXPORT_EXPORT_REPORT_H_

#include "pipeline/export/changes.h"
#include "pipeline/store/stored.h"
#include "report/report.h"

typedef struct {
  const Stored* stored;
  const FitReport* test;      ///< of the new test, as if that were a fit
  const BodyChange* changes;  ///< per object
  const char* format;
  bool is_seated;  ///< the solver has run; otherwise the stored geoms were tested as they are
} ExportReport;

/// JSON text that ends in a newline.
const char* export_report_json(Arena* arena, const ExportReport* report);

#endif  // ATREST_PIPELINE_EXPORT_EXPORT_REPORT_H_
