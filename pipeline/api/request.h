// Serving a request for a fit: from a finished folder, from the cache, or by the pipeline.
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
bool request_fit(Call* call, Request* order, AtrestResult* result);

#endif  // ATREST_PIPELINE_API_REQUEST_H_
