// Honest hulls may fill any hollow, be a little too large, and cut corners. So their misfit is the
// larger of two lengths, in widths of the mesh: the root mean square of how far the mesh's surface
// lies outside them, and half of how far they reach past the mesh's box. If the misfit is not
// small, the usual mix-ups are undone in turn, and the simplest that removes most of it is named.
#include "scene_import/checks/hulls.h"

#include "geometry/mesh_samples.h"
#include "geometry/union.h"

enum { SAMPLES = 400, TURNS = 48 };

// How far hulls may reach past the mesh for free: CoACD's 5 mm and a little more, but no less and
// no more than these shares of the mesh's width.
static const double kAllowance = 0.006, kLeastAllowance = 0.03, kMostAllowance = 0.35;
// Up to the first misfit the hulls agree. Past the second they fail even if no mix-up is found.
static const double kSmallMisfit = 0.012, kMostUncovered = 0.08;
// They also fail if a corner of their box is this far from that of the mesh.
static const double kMostCornerDistance = 0.25;
// A mix-up explains a misfit if it leaves this share of it. A less usual one must leave this share
// of what a more usual one does.
static const double kExplainedShare = 1.0 / 3, kBetterShare = 0.6;
// Between these factors, a difference in size is coarseness and no other scale.
static const double kLeastHonestScale = 0.9, kMostHonestScale = 1.25;
// Surface that lies farther outside counts as uncovered.
static const double kFarOutside = 0.05;

typedef struct {
  const Hull* hulls;
  int count;
  Box hull_box, mesh_box;
  double width, allowance;  // the diagonal of the mesh's box; in metres
  Vec3 samples[SAMPLES];
} Pair;

// The map p ↦ factor·turn·p + shift, which takes the hulls to the mesh.
typedef struct {
  Mat3 turn;
  double factor;
  bool is_unit, is_recentred;
  Vec3 shift;
} MixUp;

static Box moved_box(const Pair* pair, MixUp mix) {
  const Affine map = {mat_scale(mix.turn, mix.factor), mix.shift};
  return box_around_posed((Vec3[]){pair->hull_box.low, pair->hull_box.high}, 2, map);
}

static double height_of_sample(const Pair* pair, MixUp mix, int i) {
  const Vec3 p = mat_apply_transposed(mix.turn, sub(pair->samples[i], mix.shift));
  const double height = union_height(pair->hulls, pair->count, scale(p, 1 / mix.factor), NULL);
  return greater(0, height) * mix.factor / pair->width;
}

// It stops early once the result is known to exceed `most`.
static double uncovered_distance(const Pair* pair, MixUp mix, double most) {
  double sum = 0;
  for (int i = 0; i < SAMPLES && sum <= SAMPLES * square(most); i++)
    sum += square(height_of_sample(pair, mix, i));
  return sqrt(sum / SAMPLES);
}

static double misfit(const Pair* pair, MixUp mix, double most) {
  const Box box = moved_box(pair, mix);
  double reach = 0;
  for (int axis = 0; axis < 3; axis++) {
    reach = greater(reach, component(sub(box.high, pair->mesh_box.high), axis));
    reach = greater(reach, component(sub(pair->mesh_box.low, box.low), axis));
  }
  const double excess = (reach - pair->allowance) / 2 / pair->width;
  return excess > most ? excess : greater(excess, uncovered_distance(pair, mix, most));
}

// ---- Mix-ups

// Each way to permute and negate the axes.
static Mat3 axis_turn(int index) {
  static const int kOrders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                    {2, 1, 0}, {1, 2, 0}, {2, 0, 1}};
  Vec3 columns[3];
  for (int c = 0; c < 3; c++)
    columns[c] = scale(unit_axis(kOrders[index / 8][c]), index >> c & 1 ? -1 : 1);
  return (Mat3){columns[0], columns[1], columns[2]};
}

static bool swaps_up_axis(Mat3 turn) {
  return turn.x.x == 1 && turn.y.z != 0 && determinant(turn) > 0;
}

// From 0 for no turn, over that between y up and z up and other rotations, to 3 for a mirror image.
static int rarity(Mat3 turn) {
  return trace(turn) == 3 ? 0 : swaps_up_axis(turn) ? 1 : determinant(turn) > 0 ? 2 : 3;
}

// The factor between two usual units that is nearest to `ratio`, or 1.
static double unit_factor(double ratio) {
  static const double kFactors[] = {10, 25.4, 1 / 0.0254, 100, 1000};
  const double size = greater(ratio, 1 / ratio);
  double nearest = 1;
  for (size_t i = 0; i < sizeof kFactors / sizeof *kFactors; i++)
    if (fabs(log(size / kFactors[i])) < fabs(log(size / nearest))) nearest = kFactors[i];
  return ratio > 1 ? nearest : 1 / nearest;
}

// Tries `mix` with each turn, the usual ones first, and keeps what is clearly better than `best`.
static void try_turns(const Pair* pair, MixUp mix, MixUp* best, double* to_beat) {
  for (int i = 0; i < 4 * TURNS && *to_beat > 0; i++) {
    mix.turn = axis_turn(i % TURNS);
    if (rarity(mix.turn) != i / TURNS) continue;
    mix.shift = vec3(0, 0, 0);
    if (mix.is_recentred)
      mix.shift = sub(box_center(pair->mesh_box), box_center(moved_box(pair, mix)));
    const double left = misfit(pair, mix, *to_beat);
    if (left > *to_beat) continue;
    *best = mix;
    *to_beat = left <= kExplainedShare * kSmallMisfit ? 0 : kBetterShare * left;
  }
}

// Its factor is 0 if none explains the misfit.
static MixUp find_mix_up(const Pair* pair, double given_misfit) {
  const double ratio = pair->width / box_diagonal(pair->hull_box), unit = unit_factor(ratio);
  double to_beat = lesser(kExplainedShare * given_misfit, kMostUncovered / 2);
  MixUp best = {0};
  for (int is_recentred = 0; is_recentred < 2; is_recentred++) {
    try_turns(pair, (MixUp){.factor = unit, .is_unit = unit != 1, .is_recentred = is_recentred},
              &best, &to_beat);
  }
  for (int is_recentred = 0; is_recentred < 2; is_recentred++) {
    if (ratio < kLeastHonestScale || ratio > kMostHonestScale)
      try_turns(pair, (MixUp){.factor = ratio, .is_recentred = is_recentred}, &best, &to_beat);
  }
  return best;
}

static const char* axis_text(Vec3 row) {
  static const char* const kSides[] = {"-x", "-y", "-z", "x", "y", "z"};
  return kSides[nearest_side(row)];
}

// Ends the sentence "... once they are".
static const char* describe(Arena* arena, const Pair* pair, MixUp mix) {
  const char* steps[3];
  int count = 0;
  if (mix.factor != 1) {
    steps[count++] = arena_format(arena, "scaled by %.3g (%s)", mix.factor,
                                  mix.is_unit ? "another unit" : "a normalised or resized copy");
  }
  if (rarity(mix.turn)) {
    const Mat3 rows = transpose(mix.turn);
    const char* kind = determinant(mix.turn) < 0  ? "mirrored"
                       : !swaps_up_axis(mix.turn) ? "turned"
                       : mix.turn.y.z > 0         ? "turned from y up to z up"
                                                  : "turned from z up to y up";
    steps[count++] = arena_format(arena, "%s, so that (x, y, z) becomes (%s, %s, %s)", kind,
                                  axis_text(rows.x), axis_text(rows.y), axis_text(rows.z));
  }
  if (!count || norm(mix.shift) > kSmallMisfit * pair->width) {
    steps[count++] = arena_format(arena, "moved by (%.3g, %.3g, %.3g) m (a recentred copy)",
                                  mix.shift.x, mix.shift.y, mix.shift.z);
  }
  const char* text = steps[0];
  for (int i = 1; i < count; i++) text = arena_format(arena, "%s, and then %s", text, steps[i]);
  return text;
}

// ---- The check

static Pair* pair_create(Arena* arena, const Mesh* mesh, const Hull* hulls, int count) {
  Pair* pair = NEW(arena, Pair, 1);
  *pair =
      (Pair){hulls, count, box_empty(), .mesh_box = box_around(mesh->vertices, mesh->vertex_count)};
  for (int h = 0; h < count; h++) pair->hull_box = box_join(pair->hull_box, hulls[h].box);
  pair->width = box_diagonal(pair->mesh_box);
  pair->allowance = clamp(kAllowance, kLeastAllowance * pair->width, kMostAllowance * pair->width);
  const MeshSample* samples = mesh_samples(arena, mesh, SAMPLES);
  for (int i = 0; i < SAMPLES; i++) pair->samples[i] = mesh_sample_point(mesh, samples[i]);
  return pair;
}

bool hulls_check(Arena* scratch, const Mesh* mesh, const Hull* hulls, int count, double* uncovered,
                 Error* error) {
  const Pair* pair = pair_create(scratch, mesh, hulls, count);
  const MixUp none = {mat_identity(), .factor = 1};
  const double given = misfit(pair, none, INFINITY);
  const MixUp mix = given > kSmallMisfit ? find_mix_up(pair, given) : (MixUp){0};
  if (mix.factor != 0) {
    return FAIL(error, ERROR_INPUT,
                "\"hulls\" do not cover \"mesh\", but do once they are %s; export both in one "
                "frame and unit",
                describe(scratch, pair, mix));
  }
  int far_count = 0;
  for (int i = 0; i < SAMPLES; i++) far_count += height_of_sample(pair, none, i) > kFarOutside;
  *uncovered = (double)far_count / SAMPLES;
  const double corner_distance = greater(distance(pair->hull_box.low, pair->mesh_box.low),
                                         distance(pair->hull_box.high, pair->mesh_box.high));
  if (corner_distance <= greater(kMostCornerDistance * pair->width, sqrt(3) * pair->allowance) &&
      uncovered_distance(pair, none, INFINITY) <= kMostUncovered)
    return true;
  return FAIL(error, ERROR_INPUT,
              "\"hulls\" (%.3g m wide) do not cover \"mesh\" (%.3g m wide), or reach far past it; "
              "give all the hulls of this mesh, in its frame and unit",
              box_diagonal(pair->hull_box), pair->width);
}
