#include "solver/recognition/cost.h"

#include "solver/recognition/tuning.h"
#include "solver/tuning.h"

// The Geman–McClure loss of a squared residual, in sigmas: from 0 to 1.
static double robust_loss(double excess) {
  return 1 - 1 / (1 + excess);
}

Footpoint point_on_mesh(const Pairing* pairing, Affine back, int point) {
  const SeenPoint* seen = &pairing->sighting->points.items[point];
  return template_footpoint(pairing->shape, transform(back, seen->position),
                            mat_apply(back.linear, seen->normal), kNormalAgreement);
}

// ---- Colour

static bool have_colors(const Pairing* pairing, int point, const TemplateSample* sample) {
  return sample->rgb[3] && pairing->sighting->colors[point].x >= 0;
}

static Vec3 lit_color(const Pairing* pairing, const TemplateSample* sample) {
  const Vec3 light = pairing->light;
  return vec3(light.x * sample->rgb[0], light.y * sample->rgb[1], light.z * sample->rgb[2]);
}

// The mesh's colour may be scaled by a gain from `least` to `most`.
static double color_loss(Vec3 seen, Vec3 own, double least, double most) {
  const double gain = clamp(dot(seen, own) / (norm2(own) + 1), least, most);
  return robust_loss(distance2(seen, scale(own, gain)) /
                     (square(kColorSigma) * (norm2(seen) + 3 * square(kDarkOffset))));
}

double shaded_color_loss(const Pairing* pairing, int point, const TemplateSample* sample) {
  if (!have_colors(pairing, point, sample)) return 0;
  return color_loss(pairing->sighting->colors[point], lit_color(pairing, sample),
                    1 / (kMostExposure * kMostShading), kMostExposure);
}

// `samples` are those under the first `count` points. A point that has none is left out, since its
// distance has counted already.
static double mean_color_loss(const Pairing* pairing, const TemplateSample* const* samples,
                              int count) {
  const Vec3* colors = pairing->sighting->colors;
  const Vec3 grey = {1, 1, 1};
  double seen = 1, own = 1, loss = 0;
  int compared = 0;
  for (int i = 0; i < count; i++) {
    if (!samples[i] || !have_colors(pairing, i, samples[i])) continue;
    seen += dot(colors[i], grey);
    own += dot(lit_color(pairing, samples[i]), grey);
  }
  const double exposure = clamp(seen / own, 1 / kMostExposure, kMostExposure);
  for (int i = 0; i < count; i++) {
    if (!samples[i]) continue;
    loss += have_colors(pairing, i, samples[i])
                ? color_loss(colors[i], lit_color(pairing, samples[i]), exposure / kMostShading,
                             exposure * kMostShading)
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

// How much one view speaks against surface at `p`, from 0 to 1. `is_framed` is set if it could.
static double misplacement(const Pairing* pairing, int v, Vec3 p, double slack, bool* is_framed) {
  const Backdrop* backdrop = pairing->sighting->backdrop;
  const VisibilityView* view = &backdrop->scene.visibility.views[v];
  const Camera* camera = &view->camera;
  const Vec3 image = camera_project(camera, p);
  if (!(image.x >= 0 && image.y >= 0 && image.x < camera->width - 1 &&
        image.y < camera->height - 1))
    return 0;
  *is_framed = true;
  const int pixel = (int)(image.y + 0.5) * camera->width + (int)(image.x + 0.5);
  const int label = view->label[pixel];
  const double depth = backdrop->nearest[v][pixel];
  if (depth <= 0) return label == LABEL_BACKGROUND ? kUnreadShare : 0;
  if (depth - image.z > slack) return intrusion(depth - image.z, slack);
  // Without masks, the other object may be a piece of this one.
  const bool is_foreign = label >= 0 && label != pairing->sighting->object &&
                          !backdrop->scene.observation->has_found_objects;
  return is_foreign && image.z - view->empty[pixel] < kForeignDepth * backdrop->scene.units.noise &&
                 image.z > view->empty[pixel] - slack
             ? kForeignShare
             : 0;
}

static double misplaced_share(const Pairing* pairing, Affine pose, Scrutiny scrutiny) {
  const int count = imin(scrutiny.samples, pairing->shape->sample_count);
  const double slack = kIntrusionSlack * pairing->noise + scrutiny.blur / 2;
  double sum = 0;
  for (int i = 0; i < count; i++) {
    const Vec3 p = transform(pose, sample_position(&pairing->shape->samples[i]));
    double worst = intrusion(depth_in_scenery(pairing->sighting, p, &(Vec3){0}), slack);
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
  for (int i = 0; i < count && loss < bound; i++) {
    const Footpoint foot = point_on_mesh(pairing, back, i);
    samples[i] = foot.sample;
    loss += robust_loss(footpoint_distance2(foot) / sigma2) / count;
  }
  return loss;
}

static double seen_share(const Pairing* pairing) {
  return lesser(1, pairing->sighting->area / template_area(pairing->shape));
}

static double space_cost(const Pairing* pairing, Affine pose, Scrutiny scrutiny) {
  return kMisplacedWeight * misplaced_share(pairing, pose, scrutiny) / sqrt(seen_share(pairing));
}

double pose_cost(const Pairing* pairing, Affine pose, Scrutiny scrutiny, double bound) {
  const int count = imin(scrutiny.points, pairing->sighting->points.count);
  const TemplateSample* samples[MOST_SCRUTINISED_POINTS];
  double cost = distance_loss(pairing, pose, count, scrutiny.blur, bound, samples);
  if (cost >= bound) return cost;
  cost += kColorWeight * mean_color_loss(pairing, samples, count) -
          kUnseenCost * log(seen_share(pairing));
  return cost >= bound ? cost : cost + space_cost(pairing, pose, scrutiny);
}

bool pose_light(const Pairing* pairing, Affine pose, Vec3* light) {
  const Scrutiny scrutiny = {imin(MOST_SCRUTINISED_POINTS, pairing->sighting->points.count),
                             MOST_SCRUTINISED_POINTS, 0};
  const TemplateSample* samples[MOST_SCRUTINISED_POINTS] = {0};
  if (distance_loss(pairing, pose, scrutiny.points, 0, INFINITY, samples) +
          space_cost(pairing, pose, scrutiny) >
      kMostShapeCost)
    return false;
  Vec3 seen = {0}, own = {0};
  int compared = 0;
  for (int i = 0; i < scrutiny.points; i++) {
    if (!samples[i] || !have_colors(pairing, i, samples[i])) continue;
    seen = add(seen, pairing->sighting->colors[i]);
    own = add(own, vec3(samples[i]->rgb[0], samples[i]->rgb[1], samples[i]->rgb[2]));
    compared++;
  }
  if (!compared) return false;
  // A dark channel tells little of the light, and so gives a factor near 1.
  const double dark = compared * kDarkOffset / 4;
  *light = vec3((seen.x + dark) / (own.x + dark), (seen.y + dark) / (own.y + dark),
                (seen.z + dark) / (own.z + dark));
  return true;
}
