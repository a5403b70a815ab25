// Serving a request for a fit: from a finished folder, from the cache, or by the pipeline.
#ifndef ATREST_PLUGIN_ORDER_H_
#define ATREST_PLUGIN_ORDER_H_

#include "plugin/call.h"
#include "plugin/result.h"
#include "plugin/source.h"

typedef struct {
  Source source;
  const AtrestOptions* options;  ///< as the caller gave them; may be NULL
  const char* folder;            ///< where the result is kept; NULL saves nothing
  bool reused;                   ///< set if `folder` already held it
} Order;

/// Fills `result`, which starts as `{0}`, and whose arena the caller releases in any case.
bool order_serve(Call* call, Order* order, AtrestResult* result);

#endif  // ATREST_PLUGIN_ORDER_H_
