#include "solver/recognition/alignment.h"

#include "solver/linear/dense.h"
#include "solver/recognition/tuning.h"
#include "solver/tuning.h"

// Each direction is explored with this many step lengths, each half of the one before.
enum { EXPLORED_LENGTHS = 6, EXPLORING_POINTS = 48 };
// The damping of a step: the weight that holds a turn of a radian, or a shift of a radius, at 0.
static const double kDamping = 0.02;

// One Gauss–Newton step on a turn about `pivot` and a shift, in the model's frame.
typedef struct {
  Dense system;
  Vec3 pivot;
  double sigma;  // of the Cauchy loss
} Step;

// Asks the surface at `p` to move by `way`; `direction` is the unit vector along which that counts.
static void pull(Step* step, Vec3 p, Vec3 direction, double way, double weight) {
  const Vec3 turn = cross(sub(p, step->pivot), direction);
  dense_add_row(&step->system,
                (double[]){turn.x, turn.y, turn.z, direction.x, direction.y, direction.z}, -way,
                weight / (square(step->sigma) + square(way)));
}

static void pull_to_points(Step* step, const Pairing* pairing, Affine pose, int count,
                           bool is_exact) {
  const Affine back = rigid_inverse(pose);
  for (int i = 0; i < count; i++) {
    const Footpoint foot = point_on_mesh(pairing, back, i, is_exact);
    if (!foot.sample) continue;
    const Vec3 p = pairing->sighting->points.items[i].position;
    pull(step, p, mat_apply(pose.linear, foot.normal), foot.height, 1.0 / count);
    if (norm2(foot.beyond) > 0)
      pull(step, p, mat_apply(pose.linear, normalize(foot.beyond)), norm(foot.beyond), 1.0 / count);
  }
}

static void push_out(Step* step, const Pairing* pairing, Affine pose, int count) {
  const Visibility* visibility = &pairing->sighting->backdrop->scene.visibility;
  for (int i = 0; i < count; i++) {
    const Vec3 p = transform(pose, sample_position(&pairing->shape->samples[i]));
    Vec3 way;
    if (depth_in_scenery(pairing->sighting, p, &way) > 0 || free_space_exit(visibility, p, &way))
      pull(step, p, normalize(way), norm(way), kEmptyWeight / count);
  }
}

Affine align(const Pairing* pairing, Affine pose, Scrutiny scrutiny, int steps) {
  const double radius = pairing->shape->radius;
  for (int k = 0; k < steps; k++) {
    double matrix[36] = {0}, x[6] = {0};
    Step step = {{6, matrix, x},
                 pairing->sighting->middle,
                 kDistanceSigma * pairing->noise + scrutiny.blur * pow(0.5, k)};
    pull_to_points(&step, pairing, pose, imin(scrutiny.points, pairing->sighting->points.count),
                   scrutiny.blur == 0);
    push_out(&step, pairing, pose, imin(scrutiny.samples, pairing->shape->sample_count));
    const double damping = kDamping / square(step.sigma);
    for (int i = 0; i < 6; i++)
      dense_add_prior(&step.system, i, 0, i < 3 ? damping * square(radius) / 16 : damping / 16);
    if (!dense_solve(&step.system)) break;
    const Mat3 turn = rotation_from_vector(vec3(x[0], x[1], x[2]));
    const Vec3 moved = add(step.pivot, vec3(x[3], x[4], x[5]));
    pose = compose((Affine){turn, sub(moved, mat_apply(turn, step.pivot))}, pose);
  }
  return pose;
}

// The pose after a turn about one of the mesh's axes, for a `direction` below 3, or else a shift
// along one. `amount` is a share of a half turn, or of half the mesh's radius.
static Affine displaced(const Template* shape, Affine pose, int direction, double amount) {
  const Vec3 axis = column(shape->axes.linear, direction % 3), center = shape->axes.offset;
  if (direction >= 3)
    return compose(pose, (Affine){mat_identity(), scale(axis, amount * shape->radius / 2)});
  const Mat3 turn = rotation_from_vector(scale(axis, amount * M_PI));
  return compose(pose, (Affine){turn, sub(center, mat_apply(turn, center))});
}

Hypothesis explore(const Pairing* pairing, Hypothesis start, Scrutiny scrutiny) {
  const Scrutiny quick = {EXPLORING_POINTS, 0, pairing->noise};
  Hypothesis best = start;
  for (int length = 0; length < EXPLORED_LENGTHS; length++) {
    for (int move = 0; move < 12; move++) {
      const double amount = (move % 2 ? -1 : 1) * pow(0.5, length);
      Affine pose = displaced(pairing->shape, best.pose, move / 2, amount);
      double cost = pose_cost(pairing, pose, scrutiny, best.cost);
      if (cost >= best.cost) {
        pose = align(pairing, pose, quick, 2);
        cost = pose_cost(pairing, pose, scrutiny, best.cost);
      }
      if (cost < best.cost) best = (Hypothesis){pose, cost};
    }
  }
  return best;
}
