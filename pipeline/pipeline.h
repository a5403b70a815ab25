// The stages in their order, with check-and-retry.
#ifndef ATREST_PIPELINE_PIPELINE_H_
#define ATREST_PIPELINE_PIPELINE_H_

#include "pipeline/host/host.h"
#include "pipeline/result.h"
#include "pipeline/source.h"

typedef struct {
  Source source;
  AtrestOptions options;  ///< complete and in range, with both callbacks
  Inputs* inputs;         ///< all files are read through it
  Host* host;             ///< may be NULL; the scene is attached to it
} Job;

/// Fills `result`, which starts as `{0}`.
bool pipeline_fit(Arena* scratch, const Job* job, AtrestResult* result, Error* error);

#endif  // ATREST_PIPELINE_PIPELINE_H_
