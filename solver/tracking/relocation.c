// The cheap starts come first: the earlier pose, for what was pushed; then turns about the
// vertical, for what was put down on the same side; then on each of its other sides; and only then
// the search over all poses.
#include "solver/tracking/relocation.h"

#include "solver/linear/dense.h"
#include "solver/start/search.h"
#include "solver/tracking/tuning.h"
#include "solver/tuning.h"

enum { HEADINGS = 12, SEARCHED_POSES = 4 };

typedef struct {
  int points, steps;
  double first_sigma;  // of the Cauchy loss, as a share of the object's extent
} Effort;

static const Effort kRough = {48, 8, 0.1}, kFine = {200, 8, 0.03};

typedef struct {
  const Vec3* normals;
  Vec3 normal;
} Alike;

static bool looks_alike(const void* context, int sample) {
  const Alike* alike = context;
  return dot(alike->normals[sample], alike->normal) > kLeastAgreement;
}

// One step of point-to-plane ICP on `back`, which takes the points to the shape.
static Affine icp_step(const Known* known, SeenPoints points, double sigma, Affine back) {
  double matrix[36] = {0}, step[6] = {0};
  Dense system = {6, matrix, step};
  const Surface* shape = &known->shape;
  const Vec3 pivot = known->axes.offset;
  for (int i = 0; i < points.count; i++) {
    const SeenPoint seen = seen_point_transform(back, points.items[i]);
    const Alike alike = {shape->normals, seen.normal};
    Neighbor found;
    if (!kdtree_search(&known->tree,
                       (KdQuery){seen.position, 3 * sigma + shape->spacing, looks_alike, &alike}, 1,
                       &found))
      continue;
    const Vec3 way = sub(seen.position, shape->samples[found.index]);
    // A point beyond the rim of the surface is also drawn sideways.
    const Vec3 normal = shape->normals[found.index], aside = reject(way, normal);
    const Vec3 directions[2] = {normal, normalize(aside)};
    const double errors[2] = {dot(way, normal), norm(aside) - shape->spacing};
    for (int k = 0; k < 1 + (errors[1] > 0); k++) {
      const Vec3 n = directions[k], turn = cross(sub(seen.position, pivot), n);
      dense_add_row(&system, (double[]){turn.x, turn.y, turn.z, n.x, n.y, n.z}, errors[k],
                    shape->weights[found.index] / (square(sigma) + square(errors[k])));
    }
  }
  // Damping, so that a round shape does not spin.
  for (int k = 0; k < 6; k++)
    dense_add_prior(&system, k, 0, k < 3 ? 16 : 64 / square(known->extent));
  if (!dense_solve(&system)) return back;
  const Mat3 turn = rotation_from_vector(vec3(step[0], step[1], step[2]));
  return compose(
      (Affine){turn, sub(add(pivot, vec3(step[3], step[4], step[5])), mat_apply(turn, pivot))},
      back);
}

static Placement descend(const Tracker* tracker, int known, int object, Affine start,
                         Effort effort) {
  const Known* own = &tracker->known[known];
  SeenPoints points = tracker->present[object].points;
  points.count = imin(points.count, effort.points);
  const double first = greater(effort.first_sigma * own->extent, points.noise);
  Affine back = affine_inverse(start);
  for (int i = 0; i < effort.steps; i++)
    back = icp_step(own, points, first * pow(points.noise / first, i / (effort.steps - 1.0)), back);
  const Affine pose = affine_inverse(back);
  return (Placement){pose, agreement_of(tracker, known, object, pose)};
}

static void keep_better(Placement* best, Placement other) {
  if (other.agreement.cost < best->agreement.cost) *best = other;
}

Placement relocate_near(const Tracker* tracker, int known, int object, Affine start) {
  return descend(tracker, known, object, descend(tracker, known, object, start, kRough).pose,
                 kFine);
}

// Turns it about the vertical, and lays the middle of what then faces the camera on the points'.
static Affine turned_onto(const Known* known, const Present* present, Mat3 upright,
                          double heading) {
  const Mat3 turn = mat_mul(rotation_from_vector(vec3(0, 0, heading)), upright);
  const Vec3 toward = mat_apply_transposed(turn, present->points.items[0].toward);
  Vec3 shown = {0};
  double area = 1e-12;
  for (int i = 0; i < TESTED_SAMPLES; i++) {
    const double facing = greater(0, dot(known->shape.normals[i], toward));
    shown = add_scaled(shown, known->shape.samples[i], facing);
    area += facing;
  }
  return (Affine){turn, sub(present->middle, mat_apply(turn, scale(shown, 1 / area)))};
}

// A box fits as well after half a turn about any of its axes, so its colours must decide.
static Affine flipped(const Known* known, Affine pose, int axis) {
  const Affine half_turn = {rotation_from_vector(scale(unit_axis(axis), M_PI)), {0, 0, 0}};
  return compose(pose, compose(known->axes, compose(half_turn, affine_inverse(known->axes))));
}

static Placement best_of_flips(const Tracker* tracker, int known, int object, Placement found) {
  Placement best = found;
  for (int axis = 0; axis < 3; axis++)
    keep_better(&best, descend(tracker, known, object,
                               flipped(&tracker->known[known], found.pose, axis), kFine));
  return best;
}

// The best of several headings for each of `count` ways to stand.
static Placement stand_on_points(const Tracker* tracker, int known, int object,
                                 const Mat3* uprights, int count, int headings) {
  Placement best = {affine_identity(), {.cost = INFINITY}};
  for (int i = 0; i < count * headings; i++) {
    const Affine start = turned_onto(&tracker->known[known], &tracker->present[object],
                                     uprights[i / headings], 2 * M_PI * i / headings);
    keep_better(&best, descend(tracker, known, object, start, kRough));
  }
  return best_of_flips(tracker, known, object, descend(tracker, known, object, best.pose, kFine));
}

Placement relocate(Arena* scratch, const Tracker* tracker, int known, int object) {
  const Known* own = &tracker->known[known];
  const Present* present = &tracker->present[object];
  const Affine earlier = own->object->body.pose;
  Placement best = relocate_near(tracker, known, object, earlier);
  if (!present->points.count) return best;
  keep_better(&best, stand_on_points(tracker, known, object, &earlier.linear, 1, HEADINGS));
  if (is_sure(best.agreement) || present->extent > kOutgrown * own->extent) return best;
  Mat3 uprights[6];
  for (int side = 0; side < 6; side++)
    uprights[side] = transpose(mat_mul(own->axes.linear, frame_around(side_normal(side))));
  keep_better(&best, stand_on_points(tracker, known, object, uprights, 6, HEADINGS / 2));
  if (is_sure(best.agreement)) return best;
  Affine poses[SEARCHED_POSES];
  const int count = search_poses(scratch, &tracker->scene, object, tracker->scene.scenery,
                                 &own->shape, SEARCHED_POSES, poses);
  for (int i = 0; i < count; i++) {
    const Affine start = {nearest_rotation(poses[i].linear), poses[i].offset};
    keep_better(&best, descend(tracker, known, object, start, kFine));
  }
  return best_of_flips(tracker, known, object, best);
}

double way_between(const Known* known, Affine a, Affine b) {
  double sum = 0;
  for (int i = 0; i < TESTED_SAMPLES; i++)
    sum += distance(transform(a, known->shape.samples[i]), transform(b, known->shape.samples[i]));
  return sum / TESTED_SAMPLES;
}
