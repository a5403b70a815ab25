#include "solver/recognition/light.h"

#include "core/statistics.h"
#include "solver/recognition/tuning.h"

// The medians over the witnesses that have colours. False if those are too few.
static bool compare_all(Arena* scratch, const Witness* witnesses, int count, Light light,
                        ColorComparison* median) {
  double* values[4];  // red, green, blue and the loss
  int compared = 0;
  for (int k = 0; k < 4; k++) values[k] = NEW(scratch, double, count);
  for (const Witness* witness = witnesses; witness < witnesses + count; witness++) {
    Pairing pairing = witness->pairing;
    ColorComparison own;
    pairing.light = light;
    if (!compare_colors(&pairing, witness->pose, &own)) continue;
    for (int k = 0; k < 4; k++) values[k][compared] = k < 3 ? component(own.gains, k) : own.loss;
    compared++;
  }
  if (compared < kLeastLitObjects) return false;
  double medians[4];
  for (int k = 0; k < 4; k++) medians[k] = quantile(values[k], compared, 0.5);
  *median = (ColorComparison){{medians[0], medians[1], medians[2]}, medians[3]};
  return true;
}

bool light_estimate(Arena* scratch, const Witness* witnesses, int count, Light* light) {
  Light found = {{1, 1, 1}, 1};
  ColorComparison median;
  if (!compare_all(scratch, witnesses, count, found, &median)) return false;
  const double level = dot(median.gains, found.gains) / 3;
  const bool is_plain = distance(scale(median.gains, 1 / level), found.gains) < kNotableTint &&
                        fabs(log(level)) < log(kMostShading);
  if (!is_plain) found.gains = median.gains;
  while (found.slack * kColorSigmaStep <= kMostColorSlack &&
         compare_all(scratch, witnesses, count, found, &median) && median.loss > kUsualColorLoss)
    found.slack *= kColorSigmaStep;
  *light = found;
  return !is_plain || found.slack > 1;
}
