#include "solver/start/registration.h"

#include "geometry/kdtree.h"
#include "geometry/union.h"
#include "solver/linear/dense_batch.h"
#include "solver/tuning.h"

_Static_assert((int)WARP_BENT <= (int)BATCH_MOST_UNKNOWNS, "a batch must hold a row");

// A point's last search, in the frame of the samples as they were given.
typedef struct {
  Vec3 from;
  double reach;  // 0 before the first
  int sample;    // -1 if there was none within reach
  Vec3 bend;     // at that sample
} LastMatch;

typedef struct {
  Arena* scratch;
  const Surface* surface;
  SeenPoints points;
  const Visibility* visibility;
  Hulls scenery;
  bool is_rigid;
  double radius, noise;
  KdTree tree;         // of the samples as they were given
  LastMatch* matches;  // per point
} Registration;

// One Gauss–Newton step.
typedef struct {
  const Registration* r;
  const Warp* warp;
  Affine map;
  Dense system;
  double sigma;  // of the Cauchy loss
  bool is_last;  // only the last step works out its cost
  double cost;
  DenseBatch* rows;
} Step;

// The factor by which the warp has scaled the prior so far. Lengths on the prior follow it.
static double size_of(const Step* step) {
  return 1 + step->warp->parameters[WARP_RIGID];
}

// A sample under the warp.
typedef struct {
  int sample;
  Vec3 position, bend;
  double heights[WARP_BUMPS];  // of the bumps, if the step bends
} Image;

static inline void find_image(const Step* step, int sample, Image* image) {
  const Vec3 p = step->r->surface->samples[sample];
  image->sample = sample;
  image->bend = vec3(0, 0, 0);
  if (step->system.size == WARP_BENT) {
    warp_bumps(step->warp, p, image->heights);
    image->bend = warp_bend(step->warp, image->heights);
  }
  image->position = add(transform(step->map, p), image->bend);
}

// Asks a sample to move by `wanted` along `direction`.
static void pull(Step* step, const Image* image, Vec3 direction, double wanted, double weight) {
  double row[WARP_BENT];
  warp_derivatives(step->warp, step->r->surface->samples[image->sample], image->position,
                   step->system.size == WARP_BENT ? image->heights : NULL, direction, row);
  dense_batch_add(step->rows, row, -wanted, weight / (square(step->sigma) + square(wanted)));
  if (step->is_last) step->cost += weight * log1p(square(wanted / step->sigma));
}

// Directions in the frame of the samples as they were given.
typedef struct {
  const Vec3* normals;
  Vec3 toward, normal;
} NormalFilter;

static bool could_show(const void* context, int sample) {
  const NormalFilter* filter = context;
  Vec3 normal = filter->normals[sample];
  return dot(normal, filter->toward) > kLeastFacing &&
         dot(normal, filter->normal) > kLeastAgreement;
}

// The nearest sample within reach that passes the filter, or -1. The last match bounds the search,
// and spares it if the point has hardly moved.
static int match_point(const Registration* r, LastMatch* last, Vec3 p, double reach,
                       const NormalFilter* filter) {
  const bool has_stayed = reach <= last->reach &&
                          distance2(p, last->from) < square(kRematchSpacings * r->surface->spacing);
  KdQuery query = {p, reach, could_show, filter};
  int known = -1;
  if (last->reach > 0 && last->sample >= 0 && could_show(filter, last->sample) &&
      distance2(p, r->surface->samples[last->sample]) < square(reach)) {
    known = last->sample;
    query.reach = distance(p, r->surface->samples[known]);
  }
  if (has_stayed && known == last->sample) return known;
  Neighbor found;
  *last = (LastMatch){p, reach, kdtree_search(&r->tree, query, 1, &found) ? found.index : known,
                      last->bend};
  return last->sample;
}

static void pull_to_points(Step* step, int count) {
  const Registration* r = step->r;
  Affine back = affine_inverse(step->map);
  Mat3 normal_map = cofactor(step->map.linear);
  const double weight = kRegistrationWeight / count,
               reach = kMatchSigmas * step->sigma + 2 * r->surface->spacing,
               rim = kRimSpacings * r->surface->spacing * size_of(step),
               miss_cost = weight * log1p(square(reach / step->sigma));
  for (int i = 0; i < count; i++) {
    const SeenPoint* seen = &r->points.items[i];
    LastMatch* last = &r->matches[i];
    const NormalFilter filter = {r->surface->normals,
                                 normalize(mat_apply(back.linear, seen->toward)),
                                 mat_apply_transposed(step->warp->turn, seen->normal)};
    const int sample =
        match_point(r, last, transform(back, sub(seen->position, last->bend)), reach, &filter);
    if (sample < 0) {
      step->cost += miss_cost;
      continue;
    }
    Image image;
    find_image(step, sample, &image);
    last->bend = image.bend;
    const Vec3 way = sub(seen->position, image.position),
               normal = normalize(mat_apply(normal_map, r->surface->normals[sample]));
    pull(step, &image, normal, dot(way, normal), weight);
    // A point beyond the edge of the surface pulls the surface sideways, toward itself.
    const Vec3 aside = reject(way, normal);
    if (norm2(aside) > square(rim)) pull(step, &image, normalize(aside), norm(aside) - rim, weight);
  }
}

static void push_out(Step* step, int count) {
  const Registration* r = step->r;
  double weight = kRegistrationWeight / count;
  for (int i = 0; i < count; i++) {
    Image image;
    find_image(step, i, &image);
    Vec3 move, normal = {0};
    if (union_contains(r->scenery.items, r->scenery.count, -1, image.position, 0)) {
      const double height =
          union_height(r->scenery.items, r->scenery.count, image.position, &normal);
      // Penetration of the scenery is never an outlier, so the Cauchy weight is undone.
      pull(step, &image, normal, -height,
           kSceneryWeight * weight * sqrt(1 + square(height / step->sigma)));
    } else if (free_space_exit(r->visibility, image.position, &move)) {
      pull(step, &image, normalize(move), norm(move), kEmptyWeight * weight);
    }
  }
}

static void add_priors(Step* step) {
  Quat turn = quat_from_rotation(step->warp->turn);
  Vec3 angles = vec3(2 * turn.x, 2 * turn.y, 2 * turn.z);
  for (int i = 0; i < step->system.size; i++) {
    double value = i < 3 ? component(angles, i) : step->warp->parameters[i];
    double sigma = i < 3              ? kTurnSigma
                   : i < WARP_RIGID   ? kShiftSigma * step->r->noise + kScaleSigma * step->r->radius
                   : i < WARP_SIMILAR ? kScaleSigma
                   : i < WARP_SIMILAR + 3 ? kStrainSigma
                   : i < WARP_AFFINE      ? kStrainSigma / M_SQRT2
                                          : kBendSigma * step->r->radius;
    if (i >= WARP_SIMILAR) sigma *= size_of(step);
    dense_add_prior(&step->system, i, value, 1 / square(sigma));
    step->cost += square(value / sigma);
  }
}

// Steps in the first `size` parameters while the loss narrows. Returns the last cost.
static double descend(const Registration* r, Warp* warp, int size, int steps, double first_sigma,
                      double last_sigma) {
  double cost = INFINITY;
  int used = size <= WARP_SIMILAR  ? kSimilarPoints
             : size == WARP_AFFINE ? kAffinePoints
                                   : kBentPoints;
  for (int i = 0; i < steps; i++) {
    Arena mark = *r->scratch;
    double sigma = first_sigma * pow(last_sigma / first_sigma, lesser(1, i / (0.7 * steps)));
    DenseBatch rows;
    Step step = {r,
                 warp,
                 warp_affine(warp),
                 dense_create(r->scratch, r->is_rigid ? WARP_RIGID : size),
                 sigma,
                 i + 1 == steps,
                 0,
                 &rows};
    dense_batch_start(&rows, &step.system);
    pull_to_points(&step, imin(used, r->points.count));
    if (r->visibility->count || r->scenery.count)
      push_out(&step, imin((int)(kSamplesPerPoint * used), r->surface->sample_count));
    dense_batch_flush(&rows);
    add_priors(&step);
    Warp next = *warp;
    if (dense_solve(&step.system)) warp_step(&next, step.system.vector, step.system.size);
    if (determinant(warp_affine(&next).linear) > kLeastVolumeRatio) *warp = next;
    cost = step.cost;
    arena_rewind(r->scratch, mark);
  }
  return cost;
}

// Scales the prior, and shifts it so that the side that faces the camera is centred on the points.
static Warp recentered(const Registration* r, Warp warp, double size) {
  Vec3 seen = {0}, shown = {0};
  double area = 1e-12;
  for (int i = 0; i < r->points.count; i++)
    seen = add_scaled(seen, r->points.items[i].position, 1.0 / r->points.count);
  for (int i = 0; i < r->surface->sample_count; i++) {
    double facing = greater(0, dot(r->surface->normals[i], r->points.items[0].toward));
    shown = add_scaled(shown, sub(r->surface->samples[i], warp.center), facing);
    area += facing;
  }
  Vec3 shift = sub(seen, add_scaled(warp.center, shown, size / area));
  warp_step(&warp, (double[]){0, 0, 0, shift.x, shift.y, shift.z, size - 1}, WARP_SIMILAR);
  return warp;
}

// The given pose first; if that ends badly, other places and scales too.
static Warp best_similarity(const Registration* r, Warp given, double* mean_loss) {
  static const double kSizes[] = {0, 1, 0.7, 1.4};
  const double wide = kShiftSigma * r->noise / 2 + 0.05 * r->radius, narrow = 2 * r->noise;
  Warp best = given;
  double least = INFINITY;
  for (size_t i = 0; i < sizeof kSizes / sizeof *kSizes && least > kGoodCost * kRegistrationWeight;
       i++) {
    Warp warp = i ? recentered(r, given, r->is_rigid ? 1 : kSizes[i]) : given;
    descend(r, &warp, WARP_RIGID, kRigidSteps, wide, wide);
    double cost = descend(r, &warp, WARP_SIMILAR, kSimilarSteps, wide, narrow);
    if (cost >= (i ? 0.8 : 1) * least) continue;
    least = cost;
    best = warp;
  }
  *mean_loss = least / kRegistrationWeight;
  return best;
}

static void apply_warp(const Warp* warp, Surface* surface) {
  warp_points(warp, surface->samples, surface->normals, surface->sample_count);
  warp_points(warp, surface->mesh.vertices, NULL, surface->mesh.vertex_count);
  surface->spacing *= cbrt(determinant(warp_affine(warp).linear));
}

static Registration prepare(Arena* scratch, const Surface* surface, Target target,
                            const Warp* warp) {
  const int count = surface->sample_count;
  Registration r = {.scratch = scratch,
                    .surface = surface,
                    .points = target.points,
                    .visibility = target.visibility,
                    .scenery = target.scenery,
                    .is_rigid = target.is_rigid,
                    .noise = target.points.noise,
                    .tree = kdtree_build(scratch, surface->samples, count),
                    .matches = NEW(scratch, LastMatch, target.points.count)};
  for (int i = 0; i < count; i++)
    r.radius = greater(r.radius, distance(surface->samples[i], warp->center));
  return r;
}

Warp register_surface(Arena* scratch, Surface* surface, Target target) {
  Warp warp =
      (target.is_rigid ? warp_without_bumps : warp_create)(surface->samples, surface->sample_count);
  Registration r = prepare(scratch, surface, target, &warp);
  // A prior may be far off in size, but only a good fit is evidence of that. With a poor one, it
  // has shrunk to dodge wrong depth, or grown to reach a wrong mask, so it keeps its size and
  // shape.
  const Warp given = warp;
  double loss;
  warp = best_similarity(&r, given, &loss);
  if (loss > kPoorCost && fabs(warp.parameters[WARP_RIGID]) > kFarResizing) {
    r.is_rigid = true;
    warp = best_similarity(&r, given, &loss);
  }
  descend(&r, &warp, WARP_AFFINE, kAffineSteps, 3 * r.noise, r.noise);
  descend(&r, &warp, WARP_BENT, kBentSteps, 2 * r.noise, r.noise);
  apply_warp(&warp, surface);
  return warp;
}

double registration_cost(Arena* scratch, const Surface* surface, Target target, Affine* map) {
  Warp warp = warp_without_bumps(surface->samples, surface->sample_count);
  const Registration r = prepare(scratch, surface, target, &warp);
  double cost = descend(&r, &warp, WARP_AFFINE, 8, 3 * r.noise, r.noise);
  *map = warp_affine(&warp);
  return cost / kRegistrationWeight;
}
