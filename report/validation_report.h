// What `validate` found, as files in memory.
#ifndef ATREST_REPORT_VALIDATION_REPORT_H_
#define ATREST_REPORT_VALIDATION_REPORT_H_

#include "validation/validate.h"

typedef struct {
  const char* name;  ///< a fixed one, with no folder
  const char* text;
} ReportFile;

typedef struct {
  bool passed;
  const char* summary;     ///< a short table and each failure, for a terminal; ends in a newline
  const char* json;        ///< the text of report.json
  LIST(ReportFile) files;  ///< report.json, report.html, and a CSV file for each suite that ran
} ValidationReport;

/// All its text is copied into `arena`, so the validation may then be released.
ValidationReport report_validation(Arena* arena, const Validation* validation, const char* version);

#endif  // ATREST_REPORT_VALIDATION_REPORT_H_
