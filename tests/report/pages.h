// Reports on scenes whose names would break a careless page.
#ifndef ATREST_TESTS_REPORT_PAGES_H_
#define ATREST_TESTS_REPORT_PAGES_H_

#include "harness/sandbox.h"
#include "report/validation_report.h"

#define AWKWARD_NAME "</title><img src=x> &amp; \"b\", 'c'"

/// All suites on a sound cube, and on one named AWKWARD_NAME that floats.
ValidationReport awkward_validation(Sandbox* box, int threads);

const char* report_file(ValidationReport report, const char* name);

/// For a block named AWKWARD_NAME, seen 2 mm too high, which then falls by that much.
const char* awkward_fit_page(Sandbox* box, bool with_view);

#endif  // ATREST_TESTS_REPORT_PAGES_H_
