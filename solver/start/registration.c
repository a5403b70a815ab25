#include "solver/start/registration.h"

#include "geometry/kdtree.h"
#include "geometry/union.h"
#include "solver/linear/dense.h"
#include "solver/tuning.h"

typedef struct {
  Arena* scratch;
  const Surface* surface;
  SeenPoints points;
  const Visibility* visibility;
  Hulls scenery;
  bool is_rigid;
  double radius, noise;
  KdTree tree;                    // of the samples as they were given
  double (*heights)[WARP_BUMPS];  // of the bumps, at each sample
  Vec3* bends;                    // per point, the bend at its last match
} Registration;

// One Gauss–Newton step.
typedef struct {
  const Registration* r;
  const Warp* warp;
  Affine map;
  Dense system;
  double sigma;  // of the Cauchy loss
  double cost;
} Step;

// The factor by which the warp has scaled the prior so far. Lengths on the prior follow it.
static double size_of(const Step* step) {
  return 1 + step->warp->parameters[WARP_RIGID];
}

static Vec3 image_of(const Step* step, int sample) {
  Vec3 image = transform(step->map, step->r->surface->samples[sample]);
  return step->system.size == WARP_BENT
             ? add(image, warp_bend(step->warp, step->r->heights[sample]))
             : image;
}

// Asks a sample to move by `wanted` along `direction`.
static void pull(Step* step, int sample, Vec3 image, Vec3 direction, double wanted, double weight) {
  double row[WARP_BENT], excess = square(wanted / step->sigma);
  const double* heights = step->system.size == WARP_BENT ? step->r->heights[sample] : NULL;
  warp_derivatives(step->warp, step->r->surface->samples[sample], image, heights, direction, row);
  dense_add_row(&step->system, row, -wanted, weight / square(step->sigma) / (1 + excess));
  step->cost += weight * log1p(excess);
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

static void pull_to_points(Step* step, int count) {
  const Registration* r = step->r;
  Affine back = affine_inverse(step->map);
  Mat3 normal_map = cofactor(step->map.linear);
  double weight = kRegistrationWeight / count,
         reach = kMatchSigmas * step->sigma + 2 * r->surface->spacing;
  for (int i = 0; i < count; i++) {
    const SeenPoint* seen = &r->points.items[i];
    NormalFilter filter = {r->surface->normals, normalize(mat_apply(back.linear, seen->toward)),
                           mat_apply_transposed(step->warp->turn, seen->normal)};
    KdQuery query = {transform(back, sub(seen->position, r->bends[i])), reach, could_show, &filter};
    Neighbor found;
    if (!kdtree_search(&r->tree, query, 1, &found)) {
      step->cost += weight * log1p(square(reach / step->sigma));
      continue;
    }
    Vec3 image = image_of(step, found.index), way = sub(seen->position, image);
    r->bends[i] = sub(image, transform(step->map, r->surface->samples[found.index]));
    Vec3 normal = normalize(mat_apply(normal_map, r->surface->normals[found.index]));
    // A point beyond the edge of the surface pulls the surface sideways, toward itself.
    Vec3 aside = reject(way, normal);
    double beyond = norm(aside) - kRimSpacings * r->surface->spacing * size_of(step);
    pull(step, found.index, image, normal, dot(way, normal), weight);
    if (beyond > 0) pull(step, found.index, image, normalize(aside), beyond, weight);
  }
}

static void push_out(Step* step, int count) {
  const Registration* r = step->r;
  double weight = kRegistrationWeight / count;
  for (int i = 0; i < count; i++) {
    Vec3 image = image_of(step, i), move, normal = {0};
    double height = union_height(r->scenery.items, r->scenery.count, image, &normal);
    if (height < 0) {
      // Penetration of the scenery is never an outlier, so the Cauchy weight is undone.
      pull(step, i, image, normal, -height,
           kSceneryWeight * weight * sqrt(1 + square(height / step->sigma)));
    } else if (free_space_exit(r->visibility, image, &move)) {
      pull(step, i, image, normalize(move), norm(move), kEmptyWeight * weight);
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
  int used = size <= WARP_SIMILAR ? 300 : size == WARP_AFFINE ? 600 : 1200;
  for (int i = 0; i < steps; i++) {
    Arena mark = *r->scratch;
    double sigma = first_sigma * pow(last_sigma / first_sigma, lesser(1, i / (0.7 * steps)));
    Step step = {
        r,     warp, warp_affine(warp), dense_create(r->scratch, r->is_rigid ? WARP_RIGID : size),
        sigma, 0};
    pull_to_points(&step, imin(used, r->points.count));
    push_out(&step, imin(used + used / 2, r->surface->sample_count));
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
    descend(r, &warp, WARP_RIGID, 4, wide, wide);
    double cost = descend(r, &warp, WARP_SIMILAR, 10, wide, narrow);
    if (cost >= (i ? 0.8 : 1) * least) continue;
    least = cost;
    best = warp;
  }
  *mean_loss = least / kRegistrationWeight;
  return best;
}

static void apply_warp(const Warp* warp, Surface* surface) {
  const double step = 0.01 * surface->spacing;
  for (int i = 0; i < surface->sample_count; i++) {
    Mat3 frame = frame_around(surface->normals[i]);
    Vec3 p = surface->samples[i], image = warp_apply(warp, p);
    Vec3 along = sub(warp_apply(warp, add_scaled(p, frame.x, step)), image);
    Vec3 across = sub(warp_apply(warp, add_scaled(p, frame.y, step)), image);
    surface->samples[i] = image;
    surface->normals[i] = normalize(cross(along, across));
  }
  for (int i = 0; i < surface->mesh.vertex_count; i++)
    surface->mesh.vertices[i] = warp_apply(warp, surface->mesh.vertices[i]);
  surface->spacing *= cbrt(determinant(warp_affine(warp).linear));
}

static Registration prepare(Arena* scratch, const Surface* surface, Target target, Warp* warp) {
  const int count = surface->sample_count;
  Registration r = {.scratch = scratch,
                    .surface = surface,
                    .points = target.points,
                    .visibility = target.visibility,
                    .scenery = target.scenery,
                    .is_rigid = target.is_rigid,
                    .noise = target.points.noise,
                    .tree = kdtree_build(scratch, surface->samples, count),
                    .bends = NEW(scratch, Vec3, target.points.count)};
  *warp = warp_create(surface->samples, count);
  for (int i = 0; i < count; i++)
    r.radius = greater(r.radius, distance(surface->samples[i], warp->center));
  return r;
}

Warp register_surface(Arena* scratch, Surface* surface, Target target) {
  Warp warp;
  Registration r = prepare(scratch, surface, target, &warp);
  r.heights = arena_alloc(scratch, (size_t)surface->sample_count, sizeof *r.heights);
  for (int i = 0; i < surface->sample_count; i++)
    warp_bumps(&warp, surface->samples[i], r.heights[i]);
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
  descend(&r, &warp, WARP_AFFINE, 10, 3 * r.noise, r.noise);
  descend(&r, &warp, WARP_BENT, 6, 2 * r.noise, r.noise);
  apply_warp(&warp, surface);
  return warp;
}

double registration_cost(Arena* scratch, const Surface* surface, Target target, Affine* map) {
  Warp warp;
  const Registration r = prepare(scratch, surface, target, &warp);
  double cost = descend(&r, &warp, WARP_AFFINE, 8, 3 * r.noise, r.noise);
  *map = warp_affine(&warp);
  return cost / kRegistrationWeight;
}
