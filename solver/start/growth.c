// How far the unseen sides of a guess reach.
#include "geometry/union.h"
#include "solver/start/completion.h"
#include "solver/tuning.h"

enum { SIDE_SAMPLES = 7, NOBODY = -2 };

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

static int empty_samples(const Guess* guess, const Sight* sight, int side, double out,
                         bool is_strict) {
  int count = 0;
  for (int i = 0; i < SIDE_SAMPLES * SIDE_SAMPLES; i++)
    count += (is_strict ? sight_is_clear : sight_is_empty)(sight, side_point(guess, side, i, out),
                                                           2 * kDepthSlack);
  return count;
}

double guess_emptiness(const Guess* guess, const Sight* sight) {
  int count = 0;
  for (int side = 0; side < 6; side++)
    count += empty_samples(guess, sight, side, -kFaceBand, false);
  return count / (6.0 * SIDE_SAMPLES * SIDE_SAMPLES);
}

static Vec3 guess_center(const Guess* guess) {
  return transform(guess->frame, box_center(guess->box));
}

static Vec3 in_frame(const Guess* guess, Vec3 point) {
  return mat_apply_transposed(guess->frame.linear, sub(point, guess->frame.offset));
}

static bool guess_holds(const Guess* guess, Vec3 point) {
  Vec3 p = in_frame(guess, point);
  return box_distance2(guess->box, p) == 0 &&
         (guess->form != FORM_TURNED || hypot(p.x, p.y) < guess->box.high.x);
}

// The body other than `b` that holds a point; SUPPORT_BODY, or NOBODY.
static int holder_of(const Scene* scene, const Guess* guesses, int b, Vec3 p) {
  if (height_above(scene->support.plane, p) < 0) return SUPPORT_BODY;
  for (int other = 0; other < scene->body_count; other++) {
    const Body* body = &scene->bodies[other];
    if (other == b) continue;
    if (body->hull_count ? union_contains(body->hulls, body->hull_count, -1, p, 0)
                         : guess_holds(&guesses[other], p))
      return other;
  }
  int seen = sight_other_around(&scene->sight, p, b);
  return seen >= 0 ? seen : NOBODY;
}

typedef struct {
  double low, high;
} Heights;

static Heights heights_of(const Scene* scene, const Guess* guesses, int b) {
  const Box whole = scene->bodies[b].box;
  if (scene->bodies[b].hull_count) return (Heights){whole.low.z, whole.high.z};
  const Guess* guess = &guesses[b];
  const Vec3 up = mat_apply_transposed(guess->frame.linear, vec3(0, 0, 1)),
             size = sub(guess->box.high, guess->box.low);
  const double half = dot(vec3(fabs(up.x), fabs(up.y), fabs(up.z)), size) / 2;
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
    const Heights other = holder == SUPPORT_BODY ? own : heights_of(scene, guesses, holder);
    count += !beside_only || lesser(own.high - other.low, other.high - own.low) > kSkimmed;
  }
  return count;
}

// How far a side can go before it shows, or runs into something.
static Stop find_room(const Scene* scene, const Guess* guesses, int b, int side, double limit,
                      bool is_needed, double* room) {
  const Guess* guess = &guesses[b];
  // Pixels without a reading stop it too, unless balance needs it to go on.
  const bool is_strict =
      !is_needed && mat_apply(guess->frame.linear, side_normal(side)).z > kUnderside;
  // A side that is carved later may show in part, and one that is needed may taper.
  const int tolerated = empty_samples(guess, &scene->sight, side, -2 * kFaceBand, is_strict) +
                        (is_needed                 ? 2 * SIDE_SAMPLES
                         : guess->form == FORM_BOX ? 2
                                                   : SIDE_SAMPLES);
  // An upright side slides past what is above or below it, or skims it with one row of samples.
  const bool is_upright = fabs(mat_apply(guess->frame.linear, side_normal(side)).z) < -kUnderside;
  const int touching = solid_samples(scene, guesses, b, side, -2 * kFaceBand, true) +
                       (is_upright ? SIDE_SAMPLES + 1 : 1);
  for (int step = 0; step * kGrowthStep < limit; step++) {
    *room = step * kGrowthStep;
    if (solid_samples(scene, guesses, b, side, *room + kGrowthStep, is_upright) > touching)
      return STOP_SOLID;
    if (empty_samples(guess, &scene->sight, side, *room + kGrowthStep, is_strict) > tolerated)
      return STOP_EMPTY;
  }
  return STOP_LIMIT;
}

static void move_side(Guess* guess, int side, double out) {
  Vec3* corner = side < 3 ? &guess->box.low : &guess->box.high;
  *corner = add_scaled(*corner, side_normal(side), out);
}

static void grow_side(const Scene* scene, Guess* guesses, int b, int side, bool downward) {
  Guess* guess = &guesses[b];
  const double up = mat_apply(guess->frame.linear, side_normal(side)).z;
  if (guess->is_seen[side] || (up < kUnderside) != downward) return;
  const Vec3 size = sub(guess->box.high, guess->box.low);
  const double width = lesser(component(size, (side + 1) % 3), component(size, (side + 2) % 3));
  double room = 0;
  Stop stop = find_room(scene, guesses, b, side,
                        downward ? kLongestGrowth : greater(width, 2 * kFarEscape), false, &room);
  // An underside whose rim shows just short of what could carry it goes on all the same.
  double farther = 0;
  if (downward && stop == STOP_EMPTY &&
      find_room(scene, guesses, b, side, room + kCarrierGap, true, &farther) == STOP_SOLID) {
    stop = STOP_SOLID;
    room = farther;
  }
  if (up > 0.7 && (stop != STOP_SOLID || guess->form != FORM_BOX)) return;
  // Something must carry it, and it may carry something. Any other reach is as likely as the next.
  if (stop != STOP_SOLID || (!downward && up < 0.7)) room = greater(0, room - 2 * kFaceBand) / 2;
  move_side(guess, side, room);
}

// The one body beneath a guess; NOBODY if there are several, or if it leans from the support.
static int sole_carrier(const Scene* scene, const Guess* guesses, int b) {
  Vec3 lowest = guess_center(&guesses[b]);
  lowest.z = heights_of(scene, guesses, b).low;
  const double clearance = height_above(scene->support.plane, lowest);
  if (clearance < 2 * kFaceBand) return NOBODY;
  const int bottom = nearest_side(mat_apply_transposed(guesses[b].frame.linear, vec3(0, 0, -1)));
  int holders[2 * SIDE_SAMPLES * SIDE_SAMPLES], count = 0, carrier = NOBODY;
  for (int i = 0; i < 2 * SIDE_SAMPLES * SIDE_SAMPLES; i++) {
    holders[count] = holder_of(scene, guesses, b,
                               side_point(&guesses[b], bottom, i / 2, (2 + i % 2) * kGrowthStep));
    count += holders[count] != NOBODY;
  }
  for (int i = 0; i < count; i++) {
    int votes = 0;
    for (int k = 0; k < count; k++) votes += holders[k] == holders[i];
    if (votes >= kSoleCarrier * count) return holders[i];
  }
  if (count > 0) return NOBODY;
  // It may not yet reach under the load at all, but end just short of it.
  double nearest2 = square(lesser(kCarrierGap, clearance / 2));
  const Vec3 foot = side_point(&guesses[b], bottom, SIDE_SAMPLES * SIDE_SAMPLES / 2, 0);
  for (int i = 0; i < scene->body_count * SIDE_SAMPLES * SIDE_SAMPLES; i++) {
    const int other = i % scene->body_count;
    if (scene->bodies[other].hull_count || guess_center(&guesses[other]).z >= foot.z) continue;
    double gap2 = box_distance2(
        guesses[other].box,
        in_frame(&guesses[other], side_point(&guesses[b], bottom, i / scene->body_count, 0)));
    if (other == b || gap2 >= nearest2) continue;
    nearest2 = gap2;
    carrier = other;
  }
  return carrier;
}

// What carries a body must reach under its middle, as far as that can stay hidden.
static void reach_under(const Scene* scene, Guess* guesses, int carrier, const Guess* load) {
  Guess* guess = &guesses[carrier];
  for (int side = 0; side < 6; side++) {
    const Vec3 outward = mat_apply(guess->frame.linear, side_normal(side));
    if (guess->is_seen[side] || fabs(outward.z) > 0.7) continue;
    const double place = dot(side < 3 ? guess->box.low : guess->box.high, side_normal(side));
    const double needed = dot(sub(guess_center(load), guess->frame.offset), outward) +
                          kCarryingRim * box_diagonal(load->box) - place;
    double room = 0;
    find_room(scene, guesses, carrier, side, needed, true, &room);
    move_side(guess, side, room);
  }
}

void grow_guesses(Arena* scratch, const Scene* scene, Guess* guesses) {
  int *order = NEW(scratch, int, scene->body_count), count = 0;
  for (int b = 0; b < scene->body_count; b++) {
    if (has_mesh(&scene->bodies[b])) continue;
    int slot = count++;
    for (; slot > 0 && guess_center(&guesses[order[slot - 1]]).z > guess_center(&guesses[b]).z;
         slot--)
      order[slot] = order[slot - 1];
    order[slot] = b;
  }
  // From the bottom up, so that each finds what is beneath it; then from the top down.
  for (int k = 0; k < 12 * count; k++) grow_side(scene, guesses, order[k / 12], k % 6, k % 12 < 6);
  for (int k = count - 1; k >= 0; k--) {
    int carrier = sole_carrier(scene, guesses, order[k]);
    if (carrier >= 0 && !scene->bodies[carrier].hull_count)
      reach_under(scene, guesses, carrier, &guesses[order[k]]);
  }
}
