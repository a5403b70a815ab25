#include "examples/pile.h"

#include "examples/solids.h"
#include "geometry/random.h"

// n objects are dropped within a radius of kSpread · n^kSpreadPower metres. That makes a pile about
// two layers deep, and a large one thinner, so that few objects are hidden.
static const double kSpread = 0.032, kSpreadPower = 0.59;
// The radius grows by this share per round, so objects that are dropped again find thinner places.
static const double kSpreadGrowth = 0.05;
// An object is dropped at the lowest of several random spots. In the first round this keeps columns
// from building up. Later rounds try more spots, so that the object disturbs few others.
enum { FIRST_SPOTS = 2, LATER_SPOTS = 8 };
// Simulated seconds for the first drop of all objects, and for each later drop of a few.
static const double kFirstFall = 2.5, kLaterFall = 0.8;
// In metres: the spacing of the vertical lines that find what lies under an object, and the height
// above that from which the object is dropped.
static const double kProbeSpacing = 0.008, kDropHeight = 0.01;
// The most rounds of settling. An object that moves in more than MAX_MOVES of them is dropped
// again.
enum { MAX_ROUNDS = 40, MAX_MOVES = 2 };

// The table gives the range of each kind's dimensions, in metres.
static void add_random_object(Draft* draft, int kind) {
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

// Where an object with this turn may stand, but for its height: with its centre of mass over a
// random point of a disc, or wholly over the drop zone if there is one.
static Vec3 random_spot(Draft* draft, const TrueObject* object, Mat3 turn, int round) {
  Box zone = draft->drop_zone;
  if (zone.low.x < zone.high.x) {
    Box own = solid_bounds(&object->solid, (Affine){.linear = turn});
    return draft_vector(draft, sub(zone.low, own.low), sub(zone.high, own.high));
  }
  double radius = kSpread * pow(draft->options.objects, kSpreadPower) * (1 + kSpreadGrowth * round);
  double out = radius * sqrt(draft_uniform(draft, 0, 1)), angle = draft_uniform(draft, 0, 2 * M_PI);
  return sub(vec3(out * cos(angle), out * sin(angle), 0), mat_apply(turn, object->mass.center));
}

// Holds an object, turned at random, just above the others at a random spot.
static void hold_above(Draft* draft, TrueObject* object, int round) {
  double ground = greater(0, draft->drop_zone.high.z);
  const ExampleTruth* truth = &draft->truth;
  Vec3 axis = random_direction(&draft->random);
  Mat3 turn = rotation_from_vector(scale(axis, draft_uniform(draft, 0, M_PI)));
  Affine lowest = {turn, {0, 0, INFINITY}};
  for (int spot = 0; spot < (round ? LATER_SPOTS : FIRST_SPOTS); spot++) {
    object->pose = (Affine){turn, random_spot(draft, object, turn, round)};
    double rise = ground - solid_bounds(&object->solid, object->pose).low.z;
    for (int i = 0; i < truth->object_count; i++)
      if (&truth->objects[i] != object) rise = greater(rise, rise_over(object, &truth->objects[i]));
    object->pose.offset.z += rise + kDropHeight;
    if (object->pose.offset.z < lowest.offset.z) lowest = object->pose;
  }
  object->pose = lowest;
}

void layout_pile(Draft* draft) {
  layout_pile_from(draft, 0);
}

void layout_pile_from(Draft* draft, int first_kind) {
  for (int i = 0; i < draft->options.objects; i++) {
    add_random_object(draft, first_kind + i);
    hold_above(draft, &draft->truth.objects[i], 0);
  }
}

bool pile_settle(Draft* draft, Physics* physics) {
  ExampleTruth* truth = &draft->truth;
  bool* moved = NEW(draft->arena, bool, truth->object_count);
  int* moves = NEW(draft->arena, int, truth->object_count);
  physics_drop(physics, kFirstFall);
  for (int round = 1; round <= MAX_ROUNDS; round++) {
    // The precise simulation is slow, so it runs only once every object is in sight.
    bool is_in_sight = draft_aim_cameras(draft), any_fall = false;
    if (is_in_sight) physics_settle(physics);
    is_in_sight = is_in_sight && draft_aim_cameras(draft);
    if (is_in_sight && physics_rests(physics, moved)) return true;

    // Drop again each object that is hidden or keeps moving.
    for (int i = 0; i < truth->object_count; i++) {
      moves[i] += is_in_sight && moved[i];
      if (truth->objects[i].pixels >= MIN_PIXELS && moves[i] <= MAX_MOVES) continue;
      hold_above(draft, &truth->objects[i], round);
      moves[i] = 0;
      any_fall = true;
    }
    if (any_fall) physics_drop(physics, kLaterFall);
  }
  return false;
}
