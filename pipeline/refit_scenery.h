// Keeping the model's frame and the flat scenery as an earlier result had them.
//
// Each fit measures the table and the walls anew, finds them a fraction of a millimetre off, and
// misses what is hidden now. Objects that are kept as they were would then float, sink or fall.
#ifndef ATREST_PIPELINE_REFIT_SCENERY_H_
#define ATREST_PIPELINE_REFIT_SCENERY_H_

#include "pipeline/store/stored.h"

/// Changes nothing that the views contradict. Returns whether any of the earlier faces is still
/// there, which shows that the two share their world. `single_table` is as in PerceptionOptions.
bool keep_earlier_scenery(Arena* arena, const Stored* stored, bool single_table,
                          Observation* observation);

#endif  // ATREST_PIPELINE_REFIT_SCENERY_H_
