// What `fit` found, as report.html.
#ifndef ATREST_REPORT_FIT_PAGE_H_
#define ATREST_REPORT_FIT_PAGE_H_

#include "report/fit_figures.h"
#include "report/report.h"

/// A self-contained page. Its `title` may be the manifest's path.
const char* report_fit_page(Arena* arena, const char* title, const FitReport* report,
                            const FitFigures* figures);

#endif  // ATREST_REPORT_FIT_PAGE_H_
