// Frames → the best Trial: perception, the solver and the test, and the ways back to an earlier
// step when objects fail.
#ifndef ATREST_PIPELINE_ESTIMATION_H_
#define ATREST_PIPELINE_ESTIMATION_H_

#include "pipeline/run.h"

/// Leaves the observation that `best` is of in `run`.
bool estimate_scene(Pipeline* run, Trial* best, Error* error);

/// A warning for each object that is doubtful.
void warn_of_doubts(Pipeline* run, const Estimate* estimate);

#endif  // ATREST_PIPELINE_ESTIMATION_H_
