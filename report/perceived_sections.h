// The sections of a fit's page on what perception found: the labels, the way up and the scenery.
#ifndef ATREST_REPORT_PERCEIVED_SECTIONS_H_
#define ATREST_REPORT_PERCEIVED_SECTIONS_H_

#include "report/comparison.h"
#include "report/page.h"
#include "report/report.h"

/// Adds nothing unless perception made the labels.
void add_labels_section(Text* page, const Observation* observation);

/// The address of a picture with each piece in a colour of its own; NULL if the model has no more
/// scenery than the support.
const char* draw_scenery(Arena* arena, Arena* scratch, const FittedScene* scene, Framing framing);

/// `picture` is from draw_scenery.
void add_scenery_section(Text* page, const FitReport* report, const char* picture);

#endif  // ATREST_REPORT_PERCEIVED_SECTIONS_H_
