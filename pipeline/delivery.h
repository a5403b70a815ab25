// The best Trial → the result's files and figures.
#ifndef ATREST_PIPELINE_DELIVERY_H_
#define ATREST_PIPELINE_DELIVERY_H_

#include "pipeline/run.h"

bool deliver(Pipeline* run, const Trial* trial, AtrestResult* result, Error* error);

#endif  // ATREST_PIPELINE_DELIVERY_H_
