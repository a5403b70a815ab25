#include "examples/pile.h"

#include "examples/solids.h"
#include "geometry/random.h"

// Objects fall within this many metres times this power of their number. A heap is about two
// layers deep, and a large one thinner, or too many would be hidden.
static const double kSpread = 0.032, kSpreadPower = 0.59;
// One that is dropped again may land this share farther out per round, where the heap is thin.
static const double kSpreadGrowth = 0.05;
// An object falls at the lowest of this many spots: at first so that no column builds up, later so
// that it upsets little.
enum { FIRST_SPOTS = 2, LATER_SPOTS = 8 };
// Seconds for all to come down, and for a few that are dropped again.
static const double kFirstFall = 2.5, kLaterFall = 0.8;
// Vertical lines this many metres apart find what lies under an object, and it starts this far
// above.
static const double kProbeSpacing = 0.008, kDropHeight = 0.01;
// Rounds of settling, and the number of them in which an object may move before it is dropped
// again.
enum { MAX_ROUNDS = 40, MAX_STRIKES = 2 };

// Metres: the ranges of each kind's dimensions.
static void add_thing(Draft* draft, int kind) {
  static const struct {
    const char* label;
    Vec3 low, high;
  } kKinds[] = {
      {"box", {0.06, 0.05, 0.035}, {0.13, 0.08, 0.06}},
      {"plank", {0.13, 0.055, 0.016}, {0.2, 0.09, 0.025}},
      {"can", {0.025, 0, 0.05}, {0.04, 0, 0.11}},      // radius, -, height
      {"bottle", {0.026, 0, 0.13}, {0.035, 0, 0.16}},  // radius, -, height
      {"bracket", {0.08, 0.07, 0.04}, {0.11, 0.09, 0.06}},
      {"bowl", {0.033, 0.065, 0.04}, {0.04, 0.082, 0.05}},  // foot, rim, height
  };
  kind %= (int)(sizeof kKinds / sizeof *kKinds);
  Arena* arena = draft->arena;
  Vec3 size = draft_vector(draft, kKinds[kind].low, kKinds[kind].high);
  Solid solid = kind <= 1   ? solid_box(arena, size)
                : kind == 2 ? solid_can(arena, size.x, size.z)
                : kind == 3 ? solid_bottle(arena, size.x, size.z)
                : kind == 4 ? solid_bracket(arena, size, 0.025)
                            : solid_vessel(arena, size.x, size.y, size.z);
  draft_add(draft, kKinds[kind].label, solid, affine_identity());
}

// The lowest and highest z of an object on the vertical line through (x, y); empty if it misses.
static Span vertical_span(const TrueObject* object, double x, double y) {
  Vec3 origin = mat_apply_transposed(object->pose.linear, sub(vec3(x, y, 0), object->pose.offset));
  Vec3 up = mat_apply_transposed(object->pose.linear, vec3(0, 0, 1));
  Span all = {.enter = INFINITY, .leave = -INFINITY}, span;
  for (int h = 0; h < object->solid.hull_count; h++) {
    if (!hull_clip_line(&object->solid.hulls[h], origin, up, &span)) continue;
    all.enter = lesser(all.enter, span.enter);
    all.leave = greater(all.leave, span.leave);
  }
  return all;
}

// How far `upper` must rise to be above `lower` wherever the two overlap from above.
static double rise_over(const TrueObject* upper, const TrueObject* lower) {
  Box a = solid_bounds(&upper->solid, upper->pose), b = solid_bounds(&lower->solid, lower->pose);
  double x = greater(a.low.x, b.low.x), y = greater(a.low.y, b.low.y), rise = -INFINITY;
  int columns = (int)ceil((lesser(a.high.x, b.high.x) - x) / kProbeSpacing);
  int rows = (int)ceil((lesser(a.high.y, b.high.y) - y) / kProbeSpacing);
  for (int row = 0; row < rows; row++) {
    for (int i = 0; i < columns; i++) {
      double px = x + (i + 0.5) * kProbeSpacing, py = y + (row + 0.5) * kProbeSpacing;
      rise = greater(rise, vertical_span(lower, px, py).leave - vertical_span(upper, px, py).enter);
    }
  }
  return rise;
}

// Holds an object, turned at random, just above the others at a random spot.
static void hold_above(Draft* draft, TrueObject* object, int round) {
  double radius = kSpread * pow(draft->wanted, kSpreadPower) * (1 + kSpreadGrowth * round);
  const ExampleTruth* truth = &draft->truth;
  Vec3 axis = random_direction(&draft->random);
  Mat3 turn = rotation_from_vector(scale(axis, draft_uniform(draft, 0, M_PI)));
  Affine lowest = {turn, {0, 0, INFINITY}};
  for (int spot = 0; spot < (round ? LATER_SPOTS : FIRST_SPOTS); spot++) {
    double out = radius * sqrt(draft_uniform(draft, 0, 1)),
           angle = draft_uniform(draft, 0, 2 * M_PI);
    Vec3 center = vec3(out * cos(angle), out * sin(angle), 0);
    object->pose = (Affine){turn, sub(center, mat_apply(turn, object->mass.center))};
    double rise = -solid_bounds(&object->solid, object->pose).low.z;
    for (int i = 0; i < truth->object_count; i++) {
      if (&truth->objects[i] != object) rise = greater(rise, rise_over(object, &truth->objects[i]));
    }
    object->pose.offset.z += rise + kDropHeight;
    if (object->pose.offset.z < lowest.offset.z) lowest = object->pose;
  }
  object->pose = lowest;
}

void layout_pile(Draft* draft) {
  for (int i = 0; i < draft->wanted; i++) {
    add_thing(draft, i);
    hold_above(draft, &draft->truth.objects[i], 0);
  }
}

bool pile_settle(Draft* draft, Physics* physics) {
  ExampleTruth* truth = &draft->truth;
  bool* moved = NEW(draft->arena, bool, truth->object_count);
  int* strikes = NEW(draft->arena, int, truth->object_count);
  physics_tumble(physics, kFirstFall);
  for (int round = 1; round <= MAX_ROUNDS; round++) {
    // Precise physics is slow, so it waits until all are in sight.
    bool is_in_sight = draft_look(draft), any_fall = false;
    if (is_in_sight) physics_settle(physics);
    is_in_sight = is_in_sight && draft_look(draft);
    if (is_in_sight && physics_rests(physics, moved)) return true;
    for (int i = 0; i < truth->object_count; i++) {
      strikes[i] += is_in_sight && moved[i];
      if (truth->objects[i].pixels >= LEAST_PIXELS && strikes[i] <= MAX_STRIKES) continue;
      hold_above(draft, &truth->objects[i], round);
      strikes[i] = 0;
      any_fall = true;
    }
    if (any_fall) physics_tumble(physics, kLaterFall);
  }
  return false;
}
