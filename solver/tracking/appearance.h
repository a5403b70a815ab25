// Comparing colours under light that has changed, as it does when an object turns.
#ifndef ATREST_SOLVER_TRACKING_APPEARANCE_H_
#define ATREST_SOLVER_TRACKING_APPEARANCE_H_

#include "scene/earlier.h"

enum { HUE_BINS = 18, GREY_BINS = 4 };

/// The shares of a surface by hue where it has one, and by brightness where it is grey.
typedef struct {
  double shares[HUE_BINS + GREY_BINS];
  bool is_known;
} Histogram;

Histogram histogram_of(Memory memory);

/// The share that two histograms have in common. It is 1 if either is unknown.
double histogram_overlap(const Histogram* a, const Histogram* b);

/// From 0 for the same colour in light or shade, to 1 for another colour.
double color_difference(const uint8_t* a, const uint8_t* b);

#endif  // ATREST_SOLVER_TRACKING_APPEARANCE_H_
