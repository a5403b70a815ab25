// Time series as SVG.
#ifndef ATREST_REPORT_PLOT_H_
#define ATREST_REPORT_PLOT_H_

#include "core/text.h"
#include "report/fields.h"

/// A legend, and a plot for each field of the samples, with a line for each case. A dashed line
/// marks the limit of drift and of penetration, where the data come near it.
void page_plots(Text* page, Cases cases, const Field* series, const ValidateOptions* options);

#endif  // ATREST_REPORT_PLOT_H_
