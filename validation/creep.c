#include "validation/creep.h"

// Motion is straight if the sum of its two displacements has this share of their summed lengths.
static const double kStraight = 0.9;
// Bounds on the ratio of the later displacement to the earlier, for motion to count as steady.
static const double kSlowing = 0.9;
static const double kGaining = 1.3;

// Takes each point to the mean of its places.
static Affine mean_map(const Affine* poses, int count) {
  Affine sum = {0};
  for (int i = 0; i < count; i++)
    sum = (Affine){mat_add(sum.linear, poses[i].linear), add(sum.offset, poses[i].offset)};
  return (Affine){mat_scale(sum.linear, 1.0 / count), scale(sum.offset, 1.0 / count)};
}

Creep creep_measure(Outline outline, const Affine* poses, int count, double interval) {
  int window = count / 4;
  if (window == 0) return (Creep){0};
  Affine means[3];
  for (int i = 0; i < 3; i++) means[i] = mean_map(&poses[count - (3 - i) * window], window);
  double earlier = outline_displacement(outline, means[0], means[1]);
  double later = outline_displacement(outline, means[1], means[2]);
  double both = outline_displacement(outline, means[0], means[2]);

  Creep creep = {later / (window * interval), TREND_UNCLEAR, 0};
  if (both > kStraight * (earlier + later) && later > kSlowing * earlier)
    creep.trend = later > kGaining * earlier ? TREND_GROWING : TREND_STEADY;
  if (creep.trend != TREND_UNCLEAR && later > earlier)
    creep.growth = log(later / earlier) / (window * interval);
  return creep;
}
