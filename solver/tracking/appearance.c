#include "solver/tracking/appearance.h"

// Added to the brightness, from 0 to 255, since the hue of a dark pixel is noise.
static const double kDark = 25;
// A colour is grey below the first saturation, and has a hue above the second.
static const double kGrey = 0.12, kColored = 0.35;
// Colours are quite different at this distance in chroma, or at this ratio of brightness.
static const double kOtherChroma = 0.5, kOtherBrightness = 6;

// x and y are the chroma, whose length is about the saturation; z is the brightness, up to 1.
static Vec3 chroma_of(const uint8_t* rgb) {
  const double value = imax(rgb[0], imax(rgb[1], rgb[2])) + kDark;
  return vec3((rgb[0] - (rgb[1] + rgb[2]) / 2.0) / value, sqrt(0.75) * (rgb[1] - rgb[2]) / value,
              value / (255 + kDark));
}

Histogram histogram_of(Memory memory) {
  Histogram histogram = {.is_known = memory.rgb && memory.points.count};
  for (int i = 0; histogram.is_known && i < memory.points.count; i++) {
    const Vec3 c = chroma_of(memory.rgb + 3 * (size_t)i);
    const double colored = clamp((hypot(c.x, c.y) - kGrey) / (kColored - kGrey), 0, 1);
    // Each point is shared between the two nearest bins.
    const double hue = (atan2(c.y, c.x) / (2 * M_PI) + 1) * HUE_BINS,
                 grey = clamp(c.z * GREY_BINS - 0.5, 0, GREY_BINS - 1);
    for (int k = 0; k < 2; k++) {
      histogram.shares[((int)hue + k) % HUE_BINS] +=
          colored * (1 - fabs(hue - floor(hue) - k)) / memory.points.count;
      histogram.shares[HUE_BINS + imin((int)grey + k, GREY_BINS - 1)] +=
          (1 - colored) * (1 - fabs(grey - floor(grey) - k)) / memory.points.count;
    }
  }
  return histogram;
}

double histogram_overlap(const Histogram* a, const Histogram* b) {
  if (!a->is_known || !b->is_known) return 1;
  double overlap = 0;
  for (int k = 0; k < HUE_BINS + GREY_BINS; k++) overlap += lesser(a->shares[k], b->shares[k]);
  return overlap;
}

double color_difference(const uint8_t* a, const uint8_t* b) {
  const Vec3 p = chroma_of(a), q = chroma_of(b);
  return lesser(1, square(hypot(p.x - q.x, p.y - q.y) / kOtherChroma) +
                       square(log(p.z / q.z) / log(kOtherBrightness)));
}
