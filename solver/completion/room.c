#include "solver/completion/room.h"

#include "solver/tuning.h"

Vec3 side_point(const Guess* guess, int side, int index, double out) {
  const Vec3 half = scale(sub(guess->box.high, guess->box.low), 0.5);
  const int row = index / SIDE_SAMPLES;
  double across[2] = {2.0 * (index % SIDE_SAMPLES) / (SIDE_SAMPLES - 1) - 1,
                      2.0 * row / (SIDE_SAMPLES - 1) - 1};
  const bool is_end = side % 3 == 2;
  const double length =
      guess_is_round(guess) && is_end ? greater(1, hypot(across[0], across[1])) : 1;
  Vec3 p = add_scaled(box_center(guess->box), side_normal(side), component(half, side % 3) + out);
  for (int k = 0; k < 2; k++) {
    const int axis = (side + 1 + k) % 3;
    p = add_scaled(
        p, unit_axis(axis),
        across[k] / length * greater(0, component(half, axis) - kFaceBand * guess->noise));
  }
  if (guess_is_round(guess) && !is_end)
    p = add_scaled(vec3(0, 0, p.z), normalize(vec3(p.x, p.y, 0)), half.x + out);
  return transform(guess->frame, p);
}

static int empty_samples(const Guess* guess, const Visibility* visibility, int side, double out,
                         bool is_strict) {
  int count = 0;
  for (int i = 0; i < SIDE_SAMPLES * SIDE_SAMPLES; i++)
    count += (is_strict ? is_empty_or_unread : is_seen_empty)(
        visibility, side_point(guess, side, i, out), 2 * kDepthSlack);
  return count;
}

double guess_emptiness(const Guess* guess, const Visibility* visibility) {
  int count = 0;
  for (int side = 0; side < 6; side++)
    count += empty_samples(guess, visibility, side, -kFaceBand * guess->noise, false);
  return count / (6.0 * SIDE_SAMPLES * SIDE_SAMPLES);
}

int holder_of(const Scene* scene, const Guess* guesses, int b, Vec3 p) {
  for (int i = 0; i < scene->body_count; i++) {
    const int other = (scene->object_count + i) % scene->body_count;  // the scenery first
    const Body* body = &scene->bodies[other];
    if (other == b) continue;
    if (body->hull_count ? union_contains(body->hulls, body->hull_count, -1, p, 0)
                         : guess_holds(&guesses[other], p))
      return other;
  }
  int seen = other_object_at(&scene->visibility, p, b);
  return seen >= 0 ? seen : NOBODY;
}

Heights heights_of(const Scene* scene, const Guess* guesses, int b) {
  const Box whole = scene->bodies[b].box;
  if (scene->bodies[b].hull_count) return (Heights){whole.low.z, whole.high.z};
  const Guess* guess = &guesses[b];
  const double half = half_width(guess, vec3(0, 0, 1));
  return (Heights){guess_center(guess).z - half, guess_center(guess).z + half};
}

// With `beside_only`, bodies that lie wholly above or below do not count.
static int solid_samples(const Scene* scene, const Guess* guesses, int b, int side, double out,
                         bool beside_only) {
  const Heights own = heights_of(scene, guesses, b);
  int count = 0;
  for (int i = 0; i < SIDE_SAMPLES * SIDE_SAMPLES; i++) {
    const int holder = holder_of(scene, guesses, b, side_point(&guesses[b], side, i, out));
    if (holder == NOBODY) continue;
    const Heights other = holder >= scene->object_count ? own : heights_of(scene, guesses, holder);
    count += !beside_only ||
             lesser(own.high - other.low, other.high - own.low) >
                 greater(kStackedOverlap * scene->units.noise,
                         kStackedShare * lesser(own.high - own.low, other.high - other.low));
  }
  return count;
}

static bool is_in_scenery(const Scene* scene, const Guess* guess, int side, double out) {
  int count = 0;
  for (int i = 0; i < SIDE_SAMPLES * SIDE_SAMPLES; i++)
    count += scenery_height(scene, side_point(guess, side, i, out)) < 0;
  return 2 * count > SIDE_SAMPLES * SIDE_SAMPLES;
}

Stop find_room(const Scene* scene, const Guess* guesses, int b, int side, double limit,
               GrowthRule rule, double* room) {
  const Guess* guess = &guesses[b];
  const bool is_strict = rule == GROW_TO_UNREAD, is_needed = rule == GROW_FOR_BALANCE;
  // More empty samples are tolerated if the side is carved later, or if balance needs it.
  const int tolerated =
      empty_samples(guess, &scene->visibility, side, -2 * kFaceBand * guess->noise, is_strict) +
      (is_needed                   ? 2 * SIDE_SAMPLES
       : guess_is_primitive(guess) ? 2
                                   : SIDE_SAMPLES);
  // An upright side passes bodies above and below it, even if one row of samples touches them.
  const bool is_upright = fabs(outward_of(guess, side).z) < -kUnderside;
  const int touching = solid_samples(scene, guesses, b, side, -2 * kFaceBand * guess->noise, true) +
                       (is_upright ? SIDE_SAMPLES + 1 : 1);
  const double stride = kGrowthStep * guess->noise;
  *room = 0;
  if (is_in_scenery(scene, guess, side, stride)) return STOP_SOLID;
  for (int step = 0; step * stride < limit; step++) {
    *room = step * stride;
    if (solid_samples(scene, guesses, b, side, *room + stride, is_upright) > touching)
      return STOP_SOLID;
    if (empty_samples(guess, &scene->visibility, side, *room + stride, is_strict) > tolerated)
      return STOP_EMPTY;
  }
  return STOP_LIMIT;
}
