#include "solver/recognition/cost.h"

#include "solver/recognition/tuning.h"
#include "solver/tuning.h"

// The Geman–McClure loss of a squared residual, in sigmas: from 0 to 1.
static double robust_loss(double excess) {
  return 1 - 1 / (1 + excess);
}

static double ramp(double value, const double ends[2]) {
  return clamp((value - ends[0]) / (ends[1] - ends[0]), 0, 1);
}

Pairing pairing_create(const Sighting* sighting, const Template* shape, bool is_rough,
                       Light light) {
  const double noise = sighting->points.noise * (is_rough ? kRoughSlack : 1),
               seen_share = lesser(1, sighting->area / template_area(shape)),
               telling =
                   ramp(sighting->span / noise, kTellingSpan) * ramp(seen_share, kTellingShare);
  return (Pairing){.sighting = sighting,
                   .shape = shape,
                   .noise = hypot(noise, kDistortion * sighting->span),
                   .light = light,
                   .seen_share = seen_share,
                   .prior = kScrapCost * ramp(sighting->span / sighting->points.noise, kScrapSpan) -
                            kUnseenCost * log(seen_share),
                   .color_limit = 1 - telling * (1 - kColorLossLimit)};
}

Footpoint point_on_mesh(const Pairing* pairing, Affine back, int point, bool is_exact) {
  const SeenPoint* seen = &pairing->sighting->points.items[point];
  return (is_exact ? template_footpoint_exact : template_footpoint)(
      pairing->shape, transform(back, seen->position), mat_apply(back.linear, seen->normal),
      kNormalAgreement);
}

// ---- Colour

static bool have_colors(const Pairing* pairing, int point, const TemplateSample* sample) {
  return sample->rgb[3] && pairing->sighting->colors[point].x >= 0;
}

static Vec3 times(Vec3 gains, Vec3 color) {
  return vec3(gains.x * color.x, gains.y * color.y, gains.z * color.z);
}

static Vec3 own_color(const TemplateSample* sample) {
  return vec3(sample->rgb[0], sample->rgb[1], sample->rgb[2]);
}

static Vec3 lit_color(const Pairing* pairing, const TemplateSample* sample) {
  return times(pairing->light.gains, own_color(sample));
}

// The mesh's colour may be scaled by a gain from `least` to `most`.
static double color_loss(const Pairing* pairing, Vec3 seen, Vec3 own, double least, double most) {
  const double gain = clamp(dot(seen, own) / (norm2(own) + 1), least, most);
  return robust_loss(
      distance2(seen, scale(own, gain)) /
      (square(kColorSigma * pairing->light.slack) * (norm2(seen) + 3 * square(kDarkOffset))));
}

double shaded_color_loss(const Pairing* pairing, int point, const TemplateSample* sample) {
  if (!have_colors(pairing, point, sample)) return 0;
  return color_loss(pairing, pairing->sighting->colors[point], lit_color(pairing, sample),
                    1 / (kMostExposure * kMostShading), kMostExposure);
}

double limited_color_loss(const Pairing* pairing, double loss) {
  return loss - (1 - kLimitedColorSlope) * greater(0, loss - pairing->color_limit);
}

// Sums of the colours of points, and of the samples under them.
typedef struct {
  Vec3 seen, own;
} ColorSums;

static double brightness_ratio(ColorSums sums) {
  const Vec3 grey = {1, 1, 1};
  return (dot(sums.seen, grey) + 1) / (dot(sums.own, grey) + 1);
}

// The gain of each channel on one side of an object whose mean gain is `exposure`.
static Vec3 light_on_side(ColorSums side, double exposure) {
  const double ratio = brightness_ratio(side),
               gain = clamp(ratio, exposure / kMostSideGain, exposure * kMostSideGain);
  double gains[3];
  for (int c = 0; c < 3; c++) {
    gains[c] = gain * clamp((component(side.seen, c) + 1) / (component(side.own, c) + 1) / ratio,
                            1 / kMostSideTint, kMostSideTint);
  }
  return vec3(gains[0], gains[1], gains[2]);
}

// `samples` are those under the first `count` points. A point that has none is left out, since its
// distance has counted already. Each side of the object has a light of its own, as a top that is
// under a lamp and a wall that is lit by the table do.
static double mean_color_loss(const Pairing* pairing, const TemplateSample* const* samples,
                              int count) {
  const Sighting* sighting = pairing->sighting;
  ColorSums all = {0}, sides[6] = {0};
  for (int i = 0; i < count; i++) {
    if (!samples[i] || !have_colors(pairing, i, samples[i])) continue;
    const Vec3 seen = sighting->colors[i], own = lit_color(pairing, samples[i]);
    ColorSums* side = &sides[sighting->sides[i]];
    *side = (ColorSums){add(side->seen, seen), add(side->own, own)};
    all = (ColorSums){add(all.seen, seen), add(all.own, own)};
  }
  const double exposure = clamp(brightness_ratio(all), 1 / kMostExposure, kMostExposure);
  Vec3 gains[6];
  for (int side = 0; side < 6; side++) gains[side] = light_on_side(sides[side], exposure);
  double loss = 0;
  int compared = 0;
  for (int i = 0; i < count; i++) {
    if (!samples[i]) continue;
    const Vec3 own = times(gains[sighting->sides[i]], lit_color(pairing, samples[i]));
    loss += have_colors(pairing, i, samples[i])
                ? color_loss(pairing, sighting->colors[i], own, 1 / kMostShading, kMostShading)
                : kUnknownColorLoss;
    compared++;
  }
  return compared ? loss / compared : 1;
}

// ---- Space

// From 0 at the slack to 1 at twice the slack.
static double intrusion(double depth, double slack) {
  return clamp(depth / slack - 1, 0, 1);
}

// -1 outside the image.
static int pixel_at(const Camera* camera, double u, double v) {
  const bool is_framed = u >= 0 && v >= 0 && u < camera->width - 1 && v < camera->height - 1;
  return is_framed ? (int)(v + 0.5) * camera->width + (int)(u + 0.5) : -1;
}

// How surely a pixel shows that space is empty at `depth`, from 0 to 1.
static double emptiness(const Backdrop* backdrop, int v, int pixel, double depth, double slack) {
  const double seen = backdrop->nearest[v][pixel];
  if (seen > 0) return intrusion(seen - depth, slack);
  return backdrop->scene.visibility.views[v].label[pixel] == LABEL_BACKGROUND ? kUnreadShare : 0;
}

// How much one view speaks against surface at `p`, from 0 to 1. `is_framed` is set if it could.
static double misplacement(const Pairing* pairing, int v, Vec3 p, double slack, bool* is_framed) {
  const Backdrop* backdrop = pairing->sighting->backdrop;
  const VisibilityView* view = &backdrop->scene.visibility.views[v];
  const Vec3 image = camera_project(&view->camera, p);
  const int pixel = pixel_at(&view->camera, image.x, image.y);
  if (pixel < 0) return 0;
  *is_framed = true;
  // Without masks, the other object may be a piece of this one.
  const bool is_foreign = view->label[pixel] >= 0 &&
                          view->label[pixel] != pairing->sighting->object &&
                          !backdrop->scene.observation->has_found_objects;
  const double behind = image.z - view->empty[pixel];
  if (is_foreign && behind > -slack && behind < kForeignDepth * backdrop->scene.units.noise)
    return kForeignShare;
  // The slack holds sideways too. The depths allow for one pixel of it already.
  double least = emptiness(backdrop, v, pixel, image.z, slack);
  const double reach = slack * view->camera.fx / image.z - 1;
  for (int side = 0; side < 4 && least > 0 && reach > 0.5; side++) {
    const double way = side % 2 ? reach : -reach;
    const int beside =
        pixel_at(&view->camera, image.x + way * (side < 2), image.y + way * (side >= 2));
    if (beside >= 0) least = lesser(least, emptiness(backdrop, v, beside, image.z, slack));
  }
  return least;
}

static double misplaced_share(const Pairing* pairing, Affine pose, Scrutiny scrutiny) {
  const int count = imin(scrutiny.samples, pairing->shape->sample_count);
  const double slack = kIntrusionSlack * pairing->noise + scrutiny.blur / 2;
  double sum = 0;
  for (int i = 0; i < count; i++) {
    const Vec3 p = transform(pose, sample_position(&pairing->shape->samples[i]));
    // The scenery's place has an error of its own.
    double worst = intrusion(depth_in_scenery(pairing->sighting, p, &(Vec3){0}), M_SQRT2 * slack);
    bool is_framed = false;
    for (int v = 0; v < pairing->sighting->backdrop->scene.visibility.count && worst < 1; v++)
      worst = greater(worst, misplacement(pairing, v, p, slack, &is_framed));
    sum += is_framed ? worst : greater(worst, kUnframedShare);
  }
  return sum / count;
}

// ---- The whole cost

// The mean loss of the first `count` points' distances. `samples` receives those under them.
static double distance_loss(const Pairing* pairing, Affine pose, int count, double blur,
                            double bound, const TemplateSample** samples) {
  const Affine back = rigid_inverse(pose);
  const double sigma2 = square(kDistanceSigma * pairing->noise + blur);
  double loss = 0;
  int missed = 0;
  for (int i = 0; i < count && loss < bound; i++) {
    const Footpoint foot = point_on_mesh(pairing, back, i, blur == 0);
    samples[i] = foot.sample;
    const double excess = footpoint_distance2(foot) / sigma2;
    loss += robust_loss(excess) / count;
    missed += excess > square(kMissedSigmas);
  }
  return loss + kMissedCost * greater(0, (double)missed / count - kSpilledShare);
}

static double space_cost(const Pairing* pairing, Affine pose, Scrutiny scrutiny) {
  return kMisplacedWeight * misplaced_share(pairing, pose, scrutiny) / sqrt(pairing->seen_share);
}

double pose_cost(const Pairing* pairing, Affine pose, Scrutiny scrutiny, double bound) {
  const int count = imin(scrutiny.points, pairing->sighting->points.count);
  const TemplateSample* samples[MOST_SCRUTINISED_POINTS];
  double cost = distance_loss(pairing, pose, count, scrutiny.blur, bound, samples);
  if (cost >= bound) return cost;
  cost += limited_color_loss(pairing, mean_color_loss(pairing, samples, count)) + pairing->prior;
  return cost >= bound ? cost : cost + space_cost(pairing, pose, scrutiny);
}

bool compare_colors(const Pairing* pairing, Affine pose, ColorComparison* comparison) {
  const int count = imin(MOST_SCRUTINISED_POINTS, pairing->sighting->points.count);
  const TemplateSample* samples[MOST_SCRUTINISED_POINTS] = {0};
  distance_loss(pairing, pose, count, 0, INFINITY, samples);
  Vec3 seen = {0}, own = {0};
  int compared = 0;
  for (int i = 0; i < count; i++) {
    if (!samples[i] || !have_colors(pairing, i, samples[i])) continue;
    seen = add(seen, pairing->sighting->colors[i]);
    own = add(own, own_color(samples[i]));
    compared++;
  }
  if (!compared) return false;
  // A dark channel tells little of the light, and so gives a factor near 1.
  const double dark = compared * kDarkOffset / 4;
  comparison->loss = mean_color_loss(pairing, samples, count);
  comparison->gains = vec3((seen.x + dark) / (own.x + dark), (seen.y + dark) / (own.y + dark),
                           (seen.z + dark) / (own.z + dark));
  return true;
}
