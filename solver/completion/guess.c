#include "solver/completion/guess.h"

#include "core/random.h"
#include "core/statistics.h"
#include "solver/completion/revolution.h"
#include "solver/linear/dense.h"
#include "solver/tuning.h"

enum { TURN_STEPS = 3 };

// The normal of the plane that holds the most points.
static Vec3 main_plane(Arena* scratch, SeenPoints points) {
  Random random = {1};
  Plane best = plane_through(points.items[0].position, points.items[0].normal);
  Vec3* on = NEW(scratch, Vec3, points.count);
  for (int trial = 0, most = 0; trial < 60; trial++) {
    const SeenPoint* seed = &points.items[random_below(&random, points.count)];
    Plane plane = plane_through(seed->position, seed->normal);
    for (int pass = 0; pass < 4; pass++) {
      int count = 0;
      for (const SeenPoint* p = points.items; p < points.items + points.count; p++) {
        if (fabs(height_above(plane, p->position)) < kFaceBand * points.noise &&
            dot(p->normal, plane.normal) > 0.7)
          on[count++] = p->position;
      }
      if (count < 6) break;
      Affine frame = principal_frame(on, count);
      plane =
          plane_through(frame.offset, dot(frame.linear.z, plane.normal) < 0 ? neg(frame.linear.z)
                                                                            : frame.linear.z);
      if (count <= most) continue;
      most = count;
      best = plane;
    }
  }
  return best.normal;
}

// The position of a block's side along `outward`. If many of the outermost points face that way,
// the side was seen and lies on them. Otherwise it lies just beyond nearly all points.
static double place_side(SeenPoints points, Vec3 origin, Vec3 outward, bool* is_seen) {
  double all[GUESS_POINTS], facing[GUESS_POINTS];
  int count = 0;
  for (int i = 0; i < points.count; i++) {
    all[i] = dot(sub(points.items[i].position, origin), outward);
    if (dot(points.items[i].normal, outward) > 0.85) facing[count++] = all[i];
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

Guess guess_block(Arena* scratch, SeenPoints points) {
  points.count = imin(points.count, GUESS_POINTS);
  const Mat3 upright = frame_around(main_plane(scratch, points));
  Guess best = {0};
  double least = INFINITY;
  for (int degrees = 0; degrees < 90; degrees += 2) {
    Guess guess = block_in(
        points, (Affine){mat_mul(upright, rotation_from_vector(vec3(0, 0, radians(degrees)))),
                         points.items[0].position});
    Vec3 size = sub(guess.box.high, guess.box.low);
    // Where only one face shows, the smallest rectangle decides.
    double cost = kAreaCost * sqrt(size.x * size.y);
    guess.error = guess_error(&guess, points, block_error);
    cost += guess.error * points.noise;
    if (cost >= least) continue;
    least = cost;
    best = guess;
  }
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
