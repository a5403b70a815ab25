// An underside goes all the way to what carries it. Other sides go half of the way, or as far as
// balance needs.
#include "solver/completion/growth.h"

#include "core/statistics.h"
#include "solver/completion/corners.h"
#include "solver/completion/room.h"
#include "solver/completion/unread.h"
#include "solver/tuning.h"

// Without other evidence, all extents are equally likely, so half of the room errs least.
static double half_way(double room, double noise) {
  return greater(0, room - 2 * kFaceBand * noise) / 2;
}

// Moves a side so that the guess carries or is carried, and notes how much that has invented.
static void extend_to_hold(Guess* guess, int side, double out) {
  guess->invented += (1 - guess->invented) * out / (block_extent(guess, side) + out);
  move_side(guess, side, out);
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
  extend_to_hold(&guesses[b], side, stop == STOP_SOLID ? room : half_way(room, scene->units.noise));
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
  const double limit = greater(block_extent(guess, side + 1), block_extent(guess, side + 2));
  double room = 0;
  if (!guess_is_primitive(guess) ||
      find_room(scene, guesses, b, side, limit, GROW_TO_EMPTY, &room) != STOP_SOLID)
    return;
  // Scenery overhead, such as the next board of a shelf, is no load.
  const Vec3 above = side_point(guess, side, SIDE_SAMPLES * SIDE_SAMPLES / 2, room);
  if (scenery_height(scene, above) < kCarrierGap * guess->noise) return;
  const double below_next = headroom(scene, guesses, b);
  extend_to_hold(guess, side, room > below_next + kCarrierGap * guess->noise ? below_next : room);
}

static void grow_out(const Scene* scene, Guess* guesses, int b, int side, GrowthRule rule) {
  Guess* guess = &guesses[b];
  const double width = sqrt(block_extent(guess, side + 1) * block_extent(guess, side + 2));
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
  return block_extent(guess, side) < kFlatGuess * guess->noise ? PHASE_DEPTH : PHASE_OUT;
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
  const Neighbors near = neighbors_in(
      scene, guesses, b, guess_bounds(&guesses[b], 3 * kGrowthStep * scene->units.noise));
  int holders[2 * SIDE_SAMPLES * SIDE_SAMPLES], count = 0, carrier = NOBODY;
  for (int i = 0; i < 2 * SIDE_SAMPLES * SIDE_SAMPLES; i++) {
    holders[count] = holder_of(
        scene, guesses, &near,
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
  const Box bounds = guess_bounds(&guesses[b], 0);
  for (int other = 0; other < scene->body_count; other++) {
    if (other == b || scene->bodies[other].hull_count ||
        guess_center(&guesses[other]).z >= foot.z ||
        box_gap2(bounds, guess_bounds(&guesses[other], 0)) >= nearest2)
      continue;
    for (int i = 0; i < SIDE_SAMPLES * SIDE_SAMPLES; i++) {
      const double gap2 = box_distance2(
          guesses[other].box, guess_local(&guesses[other], side_point(&guesses[b], bottom, i, 0)));
      if (gap2 >= nearest2) continue;
      nearest2 = gap2;
      carrier = other;
    }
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
    extend_to_hold(guess, side, greater(hidden, needed));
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
    extend_to_hold(guess, side, room);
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
    grow_to_corners(scene, guesses, order[k]);
    grow_to_silhouette(scene, guesses, order[k]);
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
