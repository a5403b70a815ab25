// Wall time for the report's stages.
#ifndef ATREST_PIPELINE_STOPWATCH_H_
#define ATREST_PIPELINE_STOPWATCH_H_

#include <time.h>

#include "report/report.h"

/// Starts as `{0}`, followed by stopwatch_start.
typedef struct {
  StageSeconds seconds;
  double last;
} Stopwatch;

static inline void stopwatch_start(Stopwatch* watch) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  watch->last = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/// The time since the last lap.
static inline double stopwatch_lap(Stopwatch* watch) {
  double before = watch->last;
  stopwatch_start(watch);
  return watch->last - before;
}

#endif  // ATREST_PIPELINE_STOPWATCH_H_
