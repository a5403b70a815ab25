#include "solver/completion/guess.h"

#include "core/random.h"
#include "core/statistics.h"
#include "solver/completion/revolution.h"
#include "solver/linear/dense.h"
#include "solver/tuning.h"

enum { TURN_STEPS = 3 };
// The main plane is sought from so many seeds, among so many points.
enum { PLANE_SEEDS = 40, PLANE_POINTS = 200 };
// A block is turned about its normal in steps of three times so many degrees, and then of so many.
enum { FINE_DEGREES = 2 };

// Fits a plane to the points that lie on it. Returns their number, or 0 if they are too few.
static int refit_plane(SeenPoints points, Plane* plane) {
  Vec3 on[GUESS_POINTS + 1];
  int count = 0;
  for (const SeenPoint* p = points.items; p < points.items + points.count; p++) {
    on[count] = p->position;
    count += (fabs(height_above(*plane, p->position)) < kFaceBand * points.noise) &
             (dot(p->normal, plane->normal) > 0.7);
  }
  if (count < 6) return 0;
  const Affine frame = principal_frame(on, count);
  *plane = plane_through(
      frame.offset, dot(frame.linear.z, plane->normal) < 0 ? neg(frame.linear.z) : frame.linear.z);
  return count;
}

// The normal of the plane that holds the most points.
static Vec3 main_plane(SeenPoints points) {
  Random random = {1};
  const SeenPoints few = {points.items, imin(points.count, PLANE_POINTS), points.noise};
  Plane best = plane_through(points.items[0].position, points.items[0].normal);
  for (int trial = 0, most = 0; trial < PLANE_SEEDS; trial++) {
    const SeenPoint* seed = &points.items[random_below(&random, points.count)];
    Plane plane = plane_through(seed->position, seed->normal);
    for (int pass = 0, before = 0; pass < 4; pass++) {
      const int count = refit_plane(few, &plane);
      if (count <= before) break;
      before = count;
      if (count <= most) continue;
      most = count;
      best = plane;
    }
  }
  for (int pass = 0; pass < 2; pass++) refit_plane(points, &best);
  return best.normal;
}

// The position of a block's side along `outward`. If many of the outermost points face that way,
// the side was seen and lies on them. Otherwise it lies just beyond nearly all points.
static double place_side(SeenPoints points, Vec3 origin, Vec3 outward, bool* is_seen) {
  double all[GUESS_POINTS], facing[GUESS_POINTS];
  int count = 0;
  for (int i = 0; i < points.count; i++) {
    all[i] = dot(sub(points.items[i].position, origin), outward);
    facing[count] = all[i];
    count += dot(points.items[i].normal, outward) > 0.85;
  }
  const double reach = quantile(all, points.count, 1 - kStrayPoints),
               face = count ? quantile(facing, count, 0.5) : 0;
  int beyond = 0;
  for (int i = 0; i < points.count; i++) beyond += all[i] > face + 3 * kFaceBand * points.noise;
  *is_seen = count > imax(5, points.count / 30) &&
             beyond <= greater(kStrayPoints * points.count, kBeyondFace * count);
  return *is_seen ? face : reach + points.noise;
}

Guess block_in(SeenPoints points, Affine frame) {
  points.count = imin(points.count, GUESS_POINTS);
  Guess guess = {.form = FORM_CARVED, .frame = frame, .noise = points.noise};
  double places[6];
  for (int side = 0; side < 6; side++) {
    places[side] = place_side(points, frame.offset, mat_apply(frame.linear, side_normal(side)),
                              &guess.is_seen[side]);
  }
  for (int axis = 0; axis < 3; axis++) {  // thickness goes behind what was seen
    double missing = greater(0, kLeastGuess * points.noise - places[axis] - places[axis + 3]);
    places[axis + 3 * (dot(column(frame.linear, axis), points.items[0].toward) < 0)] += missing;
  }
  guess.box = (Box){{-places[0], -places[1], -places[2]}, {places[3], places[4], places[5]}};
  return guess;
}

// A point's distance to the nearest side of the block that looks at its camera.
static double block_error(const Guess* guess, const SeenPoint* seen) {
  Vec3 p = guess_local(guess, seen->position);
  Vec3 toward = mat_apply_transposed(guess->frame.linear, seen->toward);
  double nearest = INFINITY;
  for (int axis = 0; axis < 3; axis++) {
    nearest = lesser(
        nearest,
        fabs(component(p, axis) -
             component(component(toward, axis) > 0 ? guess->box.high : guess->box.low, axis)));
  }
  return greater(nearest, sqrt(box_distance2(guess->box, p)));
}

// Turns a block so that the points lie closer to the planes of its faces, by a Gauss-Newton step in
// which each face may also move.
static Mat3 better_turn(Arena* scratch, const Guess* block, SeenPoints points) {
  Dense system = dense_create(scratch, 9);
  for (const SeenPoint* seen = points.items; seen < points.items + points.count; seen++) {
    const int side = nearest_side(mat_apply_transposed(block->frame.linear, seen->normal));
    const Vec3 p = guess_local(block, seen->position), normal = side_normal(side),
               arm = cross(normal, p);
    const double off = dot(sub(p, side < 3 ? block->box.low : block->box.high), normal);
    double row[9] = {arm.x, arm.y, arm.z};
    row[3 + side] = -1;
    dense_add_row(&system, row, off, 1 / (square(kFaceBand * points.noise) + square(off)));
  }
  for (int k = 0; k < 9; k++)
    dense_add_prior(&system, k, 0, k < 3 ? kTurnDamping : 1 / square(points.noise));
  if (!dense_solve(&system)) return block->frame.linear;
  return mat_mul(block->frame.linear,
                 rotation_from_vector(vec3(system.vector[0], system.vector[1], system.vector[2])));
}

typedef struct {
  Guess guess;
  double cost;
  int degrees;
} TurnedBlock;

static void try_turn(SeenPoints points, Mat3 upright, int degrees, TurnedBlock* best) {
  Guess guess = block_in(
      points, (Affine){mat_mul(upright, rotation_from_vector(vec3(0, 0, radians(degrees)))),
                       points.items[0].position});
  const Vec3 size = sub(guess.box.high, guess.box.low);
  guess.error = guess_error(&guess, points, block_error);
  // Where only one face shows, the smallest rectangle decides.
  const double cost = kAreaCost * sqrt(size.x * size.y) + guess.error * points.noise;
  if (cost < best->cost) *best = (TurnedBlock){guess, cost, degrees};
}

Guess guess_block(Arena* scratch, SeenPoints points) {
  points.count = imin(points.count, GUESS_POINTS);
  const Mat3 upright = frame_around(main_plane(points));
  TurnedBlock turn = {.cost = INFINITY};
  for (int degrees = 0; degrees < 90; degrees += 3 * FINE_DEGREES)
    try_turn(points, upright, degrees, &turn);
  const int coarse = turn.degrees;
  for (int k = -2; k <= 2; k++)
    if (k) try_turn(points, upright, coarse + k * FINE_DEGREES, &turn);
  Guess best = turn.guess;
  for (int step = 0; step < TURN_STEPS; step++) {
    Guess turned =
        block_in(points, (Affine){better_turn(scratch, &best, points), best.frame.offset});
    turned.error = guess_error(&turned, points, block_error);
    if (turned.error >= best.error) break;
    best = turned;
  }
  best.form = FORM_BOX;
  return best;
}

double guess_error(const Guess* guess, SeenPoints points, PointDistance* distance_to) {
  double sum = 0;
  for (int i = 0; i < points.count; i++)
    sum += lesser(distance_to(guess, &points.items[i]) / points.noise, 2 * kFaceBand);
  return sum / points.count;
}

bool guess_holds(const Guess* guess, Vec3 point) {
  const Vec3 p = guess_local(guess, point), r = guess->box.high;
  if (box_distance2(guess->box, p) > 0) return false;
  if (guess->form == FORM_ELLIPSOID) return norm2(vec3(p.x / r.x, p.y / r.y, p.z / r.z)) < 1;
  if (guess->form == FORM_REVOLVED)
    return hypot(p.x, p.y) < profile_radius(&guess->profile, guess->profile.outer, p.z);
  if (guess->form != FORM_INFLATED) return !guess_is_round(guess) || hypot(p.x, p.y) < r.x;
  const int index = voxel_at(&guess->balls, p);
  return index >= 0 && guess->balls.solid[index];
}
