// What the caller keeps of a fit: the files and the main figures, without the images and hulls.
#ifndef ATREST_PLUGIN_RESULT_H_
#define ATREST_PLUGIN_RESULT_H_

#include "atrest.h"
#include "plugin/pipeline.h"
#include "plugin/save.h"

struct AtrestResult {
  Arena arena;  ///< owns all that the other fields point to
  bool at_rest;
  Output output;
  AtrestObject* objects;
  int object_count;
};

/// Copies what the caller needs into `result`, which starts as `{0}`.
void result_fill(AtrestResult* result, const Fitted* fitted);

#endif  // ATREST_PLUGIN_RESULT_H_
