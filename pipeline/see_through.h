// Depth that was read through a clear object.
#ifndef ATREST_PIPELINE_SEE_THROUGH_H_
#define ATREST_PIPELINE_SEE_THROUGH_H_

#include "report/report.h"

/// A sensor often reads the table or the wall behind glass. Where an object's mask and its posed
/// mesh agree that it stands well in front of the scenery that was read, the depth is taken away,
/// and the object's points with it. The observation gets its own copy of what changes. Returns a
/// warning for each such object.
TextList drop_depth_seen_through(Arena* arena, Observation* observation);

#endif  // ATREST_PIPELINE_SEE_THROUGH_H_
