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

static inline void stopwatch_start(Stopwatch* stopwatch) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  stopwatch->last = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/// The time since the last lap.
static inline double stopwatch_lap(Stopwatch* stopwatch) {
  double before = stopwatch->last;
  stopwatch_start(stopwatch);
  return stopwatch->last - before;
}

#endif  // ATREST_PIPELINE_STOPWATCH_H_
