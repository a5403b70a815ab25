// How far the unseen sides of a guess reach.
#include "geometry/union.h"
#include "solver/start/completion.h"
#include "solver/tuning.h"

enum { SIDE_SAMPLES = 7 };

typedef enum { STOP_LIMIT, STOP_EMPTY, STOP_SOLID } Stop;

// A point of a grid over one side, a little inside its rim and `out` beyond it, in the model's
// frame.
static Vec3 side_point(const Guess* guess, int side, int index, double out) {
  const Vec3 half = scale(sub(guess->box.high, guess->box.low), 0.5);
  const int row = index / SIDE_SAMPLES;
  double across[2] = {2.0 * (index % SIDE_SAMPLES) / (SIDE_SAMPLES - 1) - 1,
                      2.0 * row / (SIDE_SAMPLES - 1) - 1};
  const double length = guess->form == FORM_TURNED ? greater(1, hypot(across[0], across[1])) : 1;
  Vec3 p = add_scaled(box_center(guess->box), side_normal(side), component(half, side % 3) + out);
  for (int k = 0; k < 2; k++) {
    const int axis = (side + 1 + k) % 3;
    p = add_scaled(p, unit_axis(axis),
                   across[k] / length * greater(0, component(half, axis) - kFaceBand));
  }
  return transform(guess->frame, p);
}

static int empty_samples(const Guess* guess, const Sight* sight, int side, double out) {
  int count = 0;
  for (int i = 0; i < SIDE_SAMPLES * SIDE_SAMPLES; i++)
    count += sight_is_empty(sight, side_point(guess, side, i, out), 2 * kDepthSlack);
  return count;
}

double guess_emptiness(const Guess* guess, const Sight* sight) {
  int count = 0;
  for (int side = 0; side < 6; side++) count += empty_samples(guess, sight, side, -kFaceBand);
  return count / (6.0 * SIDE_SAMPLES * SIDE_SAMPLES);
}

static bool guess_holds(const Guess* guess, Vec3 point) {
  Vec3 p = mat_apply_transposed(guess->frame.linear, sub(point, guess->frame.offset));
  return box_distance2(guess->box, p) == 0 &&
         (guess->form != FORM_TURNED || hypot(p.x, p.y) < guess->box.high.x);
}

static int solid_samples(const Scene* scene, const Guess* guesses, int b, int side, double out) {
  int count = 0;
  for (int i = 0; i < SIDE_SAMPLES * SIDE_SAMPLES; i++) {
    const Vec3 p = side_point(&guesses[b], side, i, out);
    bool is_solid = height_above(scene->support.plane, p) < 0;
    for (int other = 0; other < scene->body_count && !is_solid; other++) {
      const Body* body = &scene->bodies[other];
      if (other != b)
        is_solid = body->hull_count ? union_contains(body->hulls, body->hull_count, -1, p, 0)
                                    : guess_holds(&guesses[other], p);
    }
    count += is_solid;
  }
  return count;
}

// How far a side can go before it shows, or runs into something.
static Stop find_room(const Scene* scene, const Guess* guesses, int b, int side, double limit,
                      double* room) {
  const Guess* guess = &guesses[b];
  // A side that is carved later may show in part.
  const int tolerated = empty_samples(guess, &scene->sight, side, -kFaceBand) +
                        (guess->form == FORM_BOX ? 2 : SIDE_SAMPLES);
  const int touching = solid_samples(scene, guesses, b, side, -2 * kFaceBand) + 1;
  for (int step = 0; step * kGrowthStep < limit; step++) {
    *room = step * kGrowthStep;
    if (solid_samples(scene, guesses, b, side, *room + kGrowthStep) > touching) return STOP_SOLID;
    if (empty_samples(guess, &scene->sight, side, *room + kGrowthStep) > tolerated)
      return STOP_EMPTY;
  }
  return STOP_LIMIT;
}

static void grow_side(const Scene* scene, Guess* guesses, int b, int side, bool downward) {
  Guess* guess = &guesses[b];
  const double up = mat_apply(guess->frame.linear, side_normal(side)).z;
  if (guess->is_seen[side] || (up < -0.7) != downward) return;
  const Vec3 size = sub(guess->box.high, guess->box.low);
  const double width = lesser(component(size, (side + 1) % 3), component(size, (side + 2) % 3));
  double room = 0;
  Stop stop = find_room(scene, guesses, b, side,
                        downward ? kLongestGrowth : greater(width, 2 * kFarEscape), &room);
  // Something must carry it, and it may carry something. Any other reach is as likely as the next.
  if (stop != STOP_SOLID || fabs(up) < 0.7) room = greater(0, room - 2 * kFaceBand) / 2;
  Vec3* corner = side < 3 ? &guess->box.low : &guess->box.high;
  *corner = add_scaled(*corner, side_normal(side), room);
}

void grow_guesses(Arena* scratch, const Scene* scene, Guess* guesses) {
  // From the bottom up, so that each finds what is beneath it at its full size.
  bool* is_grown = NEW(scratch, bool, scene->body_count);
  for (int turn = 0; turn < scene->body_count; turn++) {
    int lowest = -1;
    double least = INFINITY;
    for (int b = 0; b < scene->body_count; b++) {
      double height = transform(guesses[b].frame, box_center(guesses[b].box)).z;
      if (scene->bodies[b].object->mesh.triangle_count || is_grown[b] || height >= least) continue;
      least = height;
      lowest = b;
    }
    if (lowest < 0) return;
    is_grown[lowest] = true;
    for (int k = 0; k < 12; k++) grow_side(scene, guesses, lowest, k % 6, k < 6);
  }
}
