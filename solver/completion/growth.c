// Decides how far the unseen sides of each guess extend into hidden space. A side is tested on a
// grid of samples, and moves out in steps until they enter empty space or another body. An
// underside goes all the way to what carries it. Other sides go half of the way, or as far as
// balance needs.
#include "core/statistics.h"
#include "geometry/union.h"
#include "solver/completion/completion.h"
#include "solver/tuning.h"

enum { SIDE_SAMPLES = 7, NOBODY = -1 };

typedef enum { STOP_LIMIT, STOP_EMPTY, STOP_SOLID } Stop;

// What stops a side that moves out, from the strictest rule to the most lenient.
typedef enum {
  GROW_TO_UNREAD,    // pixels without a reading stop it, as empty space does
  GROW_TO_EMPTY,     // only empty space stops it
  GROW_FOR_BALANCE,  // balance needs it, so a little of it may enter empty space
} GrowthRule;

// A point of a grid over one side, a little inside its rim and `out` beyond it, in the model's
// frame.
static Vec3 side_point(const Guess* guess, int side, int index, double out) {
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

static Vec3 guess_center(const Guess* guess) {
  return transform(guess->frame, box_center(guess->box));
}

static Vec3 outward_of(const Guess* guess, int side) {
  return mat_apply(guess->frame.linear, side_normal(side));
}

static Vec3 in_frame(const Guess* guess, Vec3 point) {
  return mat_apply_transposed(guess->frame.linear, sub(point, guess->frame.offset));
}

static bool guess_holds(const Guess* guess, Vec3 point) {
  Vec3 p = in_frame(guess, point);
  return box_distance2(guess->box, p) == 0 &&
         (!guess_is_round(guess) || hypot(p.x, p.y) < guess->box.high.x);
}

// The body other than `b` that holds a point, or NOBODY.
static int holder_of(const Scene* scene, const Guess* guesses, int b, Vec3 p) {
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

static double half_width(const Guess* guess, Vec3 direction) {
  const Vec3 d = mat_apply_transposed(guess->frame.linear, direction);
  return dot(vec3(fabs(d.x), fabs(d.y), fabs(d.z)), sub(guess->box.high, guess->box.low)) / 2;
}

typedef struct {
  double low, high;
} Heights;

static Heights heights_of(const Scene* scene, const Guess* guesses, int b) {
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

// Finds how far a side can move before a camera would see it, or it runs into another body.
static Stop find_room(const Scene* scene, const Guess* guesses, int b, int side, double limit,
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

// Without other evidence, all extents are equally likely, so half of the room errs least.
static double half_way(double room, double noise) {
  return greater(0, room - 2 * kFaceBand * noise) / 2;
}

static void move_side(Guess* guess, int side, double out) {
  Vec3* corner = side < 3 ? &guess->box.low : &guess->box.high;
  *corner = add_scaled(*corner, side_normal(side), out);
}

static double extent(const Guess* guess, int axis) {
  return component(sub(guess->box.high, guess->box.low), axis % 3);
}

// Something must carry it, so its underside goes all the way.
static void grow_down(const Scene* scene, Guess* guesses, int b, int side) {
  double room = 0, farther = 0;
  Stop stop =
      find_room(scene, guesses, b, side, kLongestGrowth * scene->units.noise, GROW_TO_EMPTY, &room);
  // If empty space stops it just short of something that could carry it, it continues to there.
  if (stop == STOP_EMPTY &&
      find_room(scene, guesses, b, side, room + kCarrierGap * scene->units.noise, GROW_FOR_BALANCE,
                &farther) == STOP_SOLID) {
    stop = STOP_SOLID;
    room = farther;
  }
  move_side(&guesses[b], side, stop == STOP_SOLID ? room : half_way(room, scene->units.noise));
}

// The height from a guess's top to the lowest underside near and above it. That body may show only
// its front, and so not yet be in the way.
static double headroom(const Scene* scene, const Guess* guesses, int b) {
  const double top = heights_of(scene, guesses, b).high;
  double least = INFINITY;
  for (int other = 0; other < scene->body_count; other++) {
    if (other == b || scene->bodies[other].hull_count) continue;
    const double gap = heights_of(scene, guesses, other).low - top;
    const Vec3 apart =
        reject(sub(guess_center(&guesses[other]), guess_center(&guesses[b])), vec3(0, 0, 1));
    const double near =
        box_diagonal(guesses[other].box) / 2 + half_width(&guesses[b], normalize(apart));
    if (gap > -kStackedOverlap * scene->units.noise && norm(apart) < near)
      least = lesser(least, greater(gap, 0));
  }
  return least;
}

// An unseen top moves up only if it then meets a body that it may carry.
static void grow_up(const Scene* scene, Guess* guesses, int b, int side) {
  Guess* guess = &guesses[b];
  const double limit = greater(extent(guess, side + 1), extent(guess, side + 2));
  double room = 0;
  if (!guess_is_primitive(guess) ||
      find_room(scene, guesses, b, side, limit, GROW_TO_EMPTY, &room) != STOP_SOLID)
    return;
  // Scenery overhead, such as the next board of a shelf, is no load.
  const Vec3 above = side_point(guess, side, SIDE_SAMPLES * SIDE_SAMPLES / 2, room);
  if (scenery_height(scene, above) < kCarrierGap * guess->noise) return;
  const double below_next = headroom(scene, guesses, b);
  move_side(guess, side, room > below_next + kCarrierGap * guess->noise ? below_next : room);
}

static void grow_out(const Scene* scene, Guess* guesses, int b, int side, GrowthRule rule) {
  Guess* guess = &guesses[b];
  const double width = sqrt(extent(guess, side + 1) * extent(guess, side + 2));
  double room = 0;
  find_room(scene, guesses, b, side, greater(width, 2 * kFarExit * guess->noise), rule, &room);
  move_side(guess, side, half_way(room, scene->units.noise));
}

// The order in which sides move. An object of which only one face was seen gets its depth first, or
// its underside would be too narrow to find what is beneath it.
typedef enum { PHASE_DEPTH, PHASE_DOWN, PHASE_OUT, PHASE_UP, PHASE_COUNT } GrowthPhase;

static GrowthPhase phase_of(const Guess* guess, int side) {
  const double up = outward_of(guess, side).z;
  if (up < kUnderside) return PHASE_DOWN;
  if (up > kTopSide) return PHASE_UP;
  return extent(guess, side) < kFlatGuess * guess->noise ? PHASE_DEPTH : PHASE_OUT;
}

static void grow_guess(const Scene* scene, Guess* guesses, int b) {
  const Guess seen = guesses[b];
  for (GrowthPhase phase = PHASE_DEPTH; phase < PHASE_COUNT; phase++) {
    for (int side = 0; side < 6; side++) {
      if (seen.is_seen[side] || phase_of(&seen, side) != phase) continue;
      if (phase == PHASE_DOWN) {
        if (!scene->bodies[b].object->is_held) grow_down(scene, guesses, b, side);
      } else if (phase == PHASE_UP) {
        grow_up(scene, guesses, b, side);
      } else {
        grow_out(scene, guesses, b, side, phase == PHASE_DEPTH ? GROW_TO_EMPTY : GROW_TO_UNREAD);
      }
    }
  }
}

// The one body beneath a guess; NOBODY if there are several, or if it leans from the support.
static int sole_carrier(const Scene* scene, const Guess* guesses, int b) {
  Vec3 lowest = guess_center(&guesses[b]);
  lowest.z = heights_of(scene, guesses, b).low;
  const double clearance = scenery_height(scene, lowest);
  if (clearance < 2 * kFaceBand * scene->units.noise) return NOBODY;
  const int bottom = nearest_side(mat_apply_transposed(guesses[b].frame.linear, vec3(0, 0, -1)));
  int holders[2 * SIDE_SAMPLES * SIDE_SAMPLES], count = 0, carrier = NOBODY;
  for (int i = 0; i < 2 * SIDE_SAMPLES * SIDE_SAMPLES; i++) {
    holders[count] = holder_of(
        scene, guesses, b,
        side_point(&guesses[b], bottom, i / 2, (2 + i % 2) * kGrowthStep * scene->units.noise));
    count += holders[count] != NOBODY;
  }
  for (int i = 0; i < count; i++) {
    int votes = 0;
    for (int k = 0; k < count; k++) votes += holders[k] == holders[i];
    if (votes >= kSoleCarrier * count) return holders[i];
  }
  if (count > 0) return NOBODY;
  // It may not yet reach under the load at all, but end just short of it.
  double nearest2 = square(lesser(kCarrierGap * scene->units.noise, clearance / 2));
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

// Extends a carrier under the middle of its load, as far as it stays hidden.
static void reach_under(const Scene* scene, Guess* guesses, int carrier, const Guess* load) {
  Guess* guess = &guesses[carrier];
  for (int side = 0; side < 6; side++) {
    const Vec3 outward = outward_of(guess, side);
    if (guess->is_seen[side] || fabs(outward.z) > kTopSide) continue;
    const double place = dot(side < 3 ? guess->box.low : guess->box.high, side_normal(side));
    const double to_middle = dot(sub(guess_center(load), guess->frame.offset), outward) - place,
                 rim = kCarryingRim * box_diagonal(load->box);
    double hidden = 0, needed = 0;
    find_room(scene, guesses, carrier, side, to_middle + rim, GROW_TO_EMPTY, &hidden);
    find_room(scene, guesses, carrier, side, to_middle + rim / 3, GROW_FOR_BALANCE, &needed);
    move_side(guess, side, greater(hidden, needed));
  }
}

// Extends a load over its carrier, as for a book of which only the spine was seen.
static void reach_over(const Scene* scene, Guess* guesses, int load, const Guess* carrier) {
  Guess* guess = &guesses[load];
  for (int side = 0; side < 6; side++) {
    const Vec3 outward = outward_of(guess, side);
    if (guess->is_seen[side] || fabs(outward.z) > -kUnderside) continue;
    const double short_by = dot(sub(guess_center(carrier), guess_center(guess)), outward) -
                            half_width(carrier, outward) / 2;
    double room = 0;
    find_room(scene, guesses, load, side, 2 * short_by, GROW_TO_EMPTY, &room);
    move_side(guess, side, room);
  }
}

void grow_guesses(Arena* scratch, const Scene* scene, Guess* guesses) {
  double* heights = NEW(scratch, double, scene->object_count);
  int count = 0;
  for (int b = 0; b < scene->object_count; b++) {
    heights[b] = awaits_completion(&scene->bodies[b]) ? guess_center(&guesses[b]).z : INFINITY;
    count += awaits_completion(&scene->bodies[b]);
  }
  const int* order = ascending_order(scratch, heights, scene->object_count);
  // 1. From the bottom up, so that each guess finds what is beneath it.
  for (int k = 0; k < count; k++) {
    grow_guess(scene, guesses, order[k]);
    int carrier = sole_carrier(scene, guesses, order[k]);
    if (carrier >= 0 && !scene->bodies[carrier].hull_count)
      reach_over(scene, guesses, order[k], &guesses[carrier]);
  }
  // 2. From the top down, so that each carrier sees the final size of its load.
  for (int k = count - 1; k >= 0; k--) {
    int carrier = sole_carrier(scene, guesses, order[k]);
    if (carrier >= 0 && !scene->bodies[carrier].hull_count)
      reach_under(scene, guesses, carrier, &guesses[order[k]]);
  }
}
