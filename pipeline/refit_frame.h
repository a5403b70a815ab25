// Keeping the model's frame and the scenery's faces where an earlier result had them.
//
// Each fit measures the table anew, and finds it a fraction of a millimetre off. Objects that are
// kept as they were would then float or sink.
#ifndef ATREST_PIPELINE_REFIT_FRAME_H_
#define ATREST_PIPELINE_REFIT_FRAME_H_

#include "pipeline/store/stored.h"
#include "scene/observation.h"

/// Changes `observation` only by less than its noise. Returns whether it has any of the earlier
/// faces, which shows that the two share their world.
bool keep_earlier_frame(Arena* arena, const Stored* stored, Observation* observation);

#endif  // ATREST_PIPELINE_REFIT_FRAME_H_
