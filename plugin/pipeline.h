// The stages in their order, with check-and-retry.
#ifndef ATREST_PLUGIN_PIPELINE_H_
#define ATREST_PLUGIN_PIPELINE_H_

#include "atrest.h"
#include "plugin/trial.h"

typedef struct {
  Trial trial;  ///< the best one
  FitReport report;
} Fitted;

/// `options` are complete and in range. The result lives in `arena`.
bool pipeline_fit_file(Arena* arena, const char* manifest, const AtrestOptions* options,
                       Fitted* fitted, Error* error);

#endif  // ATREST_PLUGIN_PIPELINE_H_
