// What a refit found moved, come and gone, in report.json and on the page.
#ifndef ATREST_REPORT_CHANGES_H_
#define ATREST_REPORT_CHANGES_H_

#include "core/json.h"
#include "core/text.h"
#include "report/report.h"

/// "stayed", "moved", "came" or "hidden"; NULL unless the fit is a refit.
const char* change_name(const FitReport* report, int object);

/// The report's "changes", and an object's "change". Each is null unless the fit is a refit.
json_t* changes_json(const FitReport* report);
json_t* change_json(const FitReport* report, int object);

/// Adds nothing unless the fit is a refit.
void add_changes_section(Text* page, const FitReport* report);

#endif  // ATREST_REPORT_CHANGES_H_
