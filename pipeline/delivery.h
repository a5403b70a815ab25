// The best Trial → the result's files and figures.
#ifndef ATREST_PIPELINE_DELIVERY_H_
#define ATREST_PIPELINE_DELIVERY_H_

#include "pipeline/run.h"

bool deliver(Pipeline* run, const Trial* trial, AtrestResult* result, Error* error);

/// What the report says of a run that ended in `trial`.
FitReport summarize_run(const Pipeline* run, const Trial* trial);

#endif  // ATREST_PIPELINE_DELIVERY_H_
