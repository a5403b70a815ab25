// What `fit` found, as report.html.
#ifndef ATREST_REPORT_FIT_PAGE_H_
#define ATREST_REPORT_FIT_PAGE_H_

#include "report/report.h"
#include "scene/model.h"
#include "scene/observation.h"

typedef struct {
  const char* title;  ///< such as the manifest's path
  const FitReport* report;
  const Observation* observation;
  const Model* model;   ///< the one that is written, with its visuals
  const Affine* after;  ///< per object, its pose when the last simulation ended
  int threads;
} FitPage;

/// A self-contained page. The poses before physics are the estimate's.
const char* report_fit_page(Arena* arena, FitPage page);

#endif  // ATREST_REPORT_FIT_PAGE_H_
