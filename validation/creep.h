// Telling a body that creeps from one that jitters in place or is still coming to rest.
#ifndef ATREST_VALIDATION_CREEP_H_
#define ATREST_VALIDATION_CREEP_H_

#include "validation/outline.h"

typedef enum {
  TREND_UNCLEAR,  ///< it slows, or changes direction: a longer run would show a lower rate
  TREND_STEADY,   ///< it keeps its speed and its direction
  TREND_GROWING,  ///< it gains speed: a longer run would show a higher rate
} Trend;

typedef struct {
  double rate;  ///< m/s, of the fastest point
  Trend trend;
  /// 1/s; the rate at which its speed rises, taken to be exponential. In a short run this may be
  /// high although the trend is steady. It is 0 for TREND_UNCLEAR.
  double growth;
} Creep;

/// From poses taken `interval` seconds apart. The run is cut in quarters and the poses in each are
/// averaged, which cancels jitter; the rate is that between the last two, where a transient has
/// had the longest to decay. Under four poses give no rate.
Creep creep_measure(Outline outline, const Affine* poses, int count, double interval);

#endif  // ATREST_VALIDATION_CREEP_H_
