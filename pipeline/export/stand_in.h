// Scenery to test a stored model on, if it was written for a host's own table.
#ifndef ATREST_PIPELINE_EXPORT_STAND_IN_H_
#define ATREST_PIPELINE_EXPORT_STAND_IN_H_

#include "pipeline/store/stored.h"

/// Adds the boxes that the report lists to `model`, which is the stored one, and marks the feet
/// that land on them. If the report lists none, it adds a table under those feet.
void stand_in_add(Arena* arena, const Stored* stored, Model* model);

#endif  // ATREST_PIPELINE_EXPORT_STAND_IN_H_
