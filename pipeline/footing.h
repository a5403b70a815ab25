// Which bodies get feet. One with its full shape always does. A light one does only if it needs
// them to rest.
#ifndef ATREST_PIPELINE_FOOTING_H_
#define ATREST_PIPELINE_FOOTING_H_

#include "pipeline/trial.h"

/// As trial_run, with as few light bodies on feet as will do. Those that had feet in the options'
/// earlier trial keep them. The trial's estimate is a copy that tells which are bare.
bool trial_with_fewest_feet(Arena* arena, const Estimate* estimate, TrialOptions options,
                            Stopwatch* stopwatch, Trial* trial, Error* error);

#endif  // ATREST_PIPELINE_FOOTING_H_
