// A request for a fit. Its result comes from a finished folder, the cache, or the pipeline.
#ifndef ATREST_PIPELINE_API_REQUEST_H_
#define ATREST_PIPELINE_API_REQUEST_H_

#include "pipeline/api/call.h"
#include "pipeline/result.h"
#include "pipeline/source.h"

typedef struct {
  Source source;
  const AtrestOptions* options;  ///< as the caller gave them; may be NULL
  const char* folder;            ///< where the result is kept; NULL saves nothing
  bool reused;                   ///< set if `folder` already held it
} Request;

/// Fills `result`, which starts as `{0}`, and whose arena the caller releases in any case.
bool request_fit(Call* call, Request* request, AtrestResult* result);

#endif  // ATREST_PIPELINE_API_REQUEST_H_
