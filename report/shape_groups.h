// Words for the objects that share a shape, or were to share one.
#ifndef ATREST_REPORT_SHAPE_GROUPS_H_
#define ATREST_REPORT_SHAPE_GROUPS_H_

#include "report/report.h"

/// A sentence on why the body has left a group; NULL if it has left none.
const char* shape_note(Arena* arena, const EstimatedBody* body);

/// One warning for each object that the views do not allow the shape of its declared group.
TextList shape_group_warnings(Arena* arena, const Observation* observation,
                              const Estimate* estimate);

#endif  // ATREST_REPORT_SHAPE_GROUPS_H_
