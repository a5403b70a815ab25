#include "scene_import/checks/alignment.h"

#include "scene_import/checks/mix_up.h"
#include "scene_import/checks/outlines.h"
#include "scene_import/checks/sighting.h"

// Shorter outlines match too much by chance.
enum { LEAST_CROSSINGS = 80 };
// Angles of sight, in radians. An outline is near a step within the first, and on it within the
// second, but never within less than the third number of cells.
static const double kNear = 0.02, kOn = 0.007, kLeastReach = 2;
// The search covers shifts up to this angle, and the scales between a colour camera's field of view
// and a depth camera's. It begins with one in COARSE_STRIDE of the crossings.
static const double kWidestShift = 0.16, kGreatestScale = 1.7, kScaleStep = 1.06;
enum { COARSE_STRIDE = 4 };
// Masks with this match are aligned, since few have twice as much.
static const double kGoodMatch = 0.35;
// Another move is the right one if it has this match, and so many times that of the given one.
// A scale is only taken for right if it adds that much again.
static const double kLeastMatch = 0.25, kBetterMatch = 2, kWorthAScale = 1.15;
// A straight side of any mask fits some step, so at least LEAST_SIDES must each have this match.
// The side on which an object stands has no step.
static const double kLeastSideMatch = 0.03;
enum { LEAST_SIDES = 3 };
// An outline under this many radians long is that of one or two small masks. It fits other things
// by chance, so it needs a match that is so many times as high.
static const double kShortOutline = 1, kShortOutlineCost = 1.5;
// Sensors' own colour and depth differ by up to the first angle. Beyond the second, masks hold so
// much of the background that the shapes are wrong.
static const double kUsualOffset = 0.009, kHarmfulOffset = 0.016;

typedef struct {
  MaskMove move;
  double match;
} Trial;

typedef struct {
  const Outlines* outlines;
  double focal;  // in cells
  double near, on;
} Search;

static Trial try_move(const Search* search, MaskMove move, double reach, int stride) {
  return (Trial){move, mask_outlines_match(search->outlines, &move, reach, stride).all};
}

static Trial better(Trial a, Trial b) {
  return b.match > a.match ? b : a;
}

// Climbs to the best move nearby, in ever smaller steps. The scale changes about the middle of
// the outlines, where it does not act as a shift too.
static Trial refine(const Search* search, MaskMove start, bool may_scale) {
  const Outlines* outlines = search->outlines;
  double middle[2] = {0};
  for (int i = 0; i < outlines->count; i++) {
    middle[0] += outlines->crossings[i].x / outlines->count;
    middle[1] += outlines->crossings[i].y / outlines->count;
  }
  Trial best = try_move(search, start, search->on, 1);
  for (int round = 1; round <= 6; round++) {
    const MaskMove from = best.move;
    const double step = 0.5 * pow(0.65, round - 1);
    for (int way = 0; way < (may_scale ? 27 : 9); way++) {
      const int signs[3] = {way % 3 - 1, way / 3 % 3 - 1, (way / 9 + 1) % 3 - 1};
      MaskMove move = from;
      move.scale *= pow(kScaleStep, signs[2] * step);
      for (int k = 0; k < 2; k++)
        move.shift[k] += signs[k] * step * search->near - (move.scale - from.scale) * middle[k];
      best = better(best, try_move(search, move, search->on, 1));
    }
  }
  return best;
}

static Trial best_shift(const Search* search, double scale) {
  const int steps = (int)(kWidestShift * search->focal / search->near);
  Trial best = {.move.scale = scale};
  for (int x = -steps; x <= steps; x++) {
    for (int y = -steps; y <= steps; y++) {
      const MaskMove move = {.scale = scale, .shift = {x * search->near, y * search->near}};
      best = better(best, try_move(search, move, search->near, COARSE_STRIDE));
    }
  }
  return best;
}

static Trial best_move(const Search* search) {
  Trial best = refine(search, best_shift(search, 1).move, false), scaled = {.move.scale = 1};
  for (int turn = 1; turn < (search->outlines->width == search->outlines->height ? 8 : 4); turn++) {
    const MaskMove move = {turn & 4, {turn & 1, turn & 2}, .scale = 1};
    best = better(best, try_move(search, move, search->on, 1));
  }
  const int steps = (int)(log(kGreatestScale) / log(kScaleStep));
  for (int step = -steps; step <= steps; step++)
    scaled = better(scaled, refine(search, best_shift(search, pow(kScaleStep, step)).move, true));
  return scaled.match > kWorthAScale * best.match ? scaled : best;
}

// The mean distance in cells by which it moves the outlines.
static double offset_of(const Outlines* outlines, const MaskMove* move) {
  double sum = 0;
  for (int i = 0; i < outlines->count; i++) {
    const Crossing from = outlines->crossings[i], to = crossing_moved(move, from);
    sum += hypot(to.x - from.x, to.y - from.y);
  }
  return sum / outlines->count;
}

static const char* describe(Arena* arena, const MaskMove* move, int cell) {
  static const char* const kTurns[] = {"mirrored left to right",
                                       "flipped top to bottom, as OpenGL stores its rows",
                                       "turned by 180 degrees",
                                       "transposed",
                                       "turned clockwise by 90 degrees",
                                       "turned anticlockwise by 90 degrees",
                                       "transposed and turned by 180 degrees"};
  const int turn = move->mirrors[0] + 2 * move->mirrors[1] + 4 * move->swaps_axes;
  if (turn) {
    return arena_format(arena, "%s; save both the way round that the intrinsics describe",
                        kTurns[turn - 1]);
  }
  const double x = move->shift[0] * cell, y = move->shift[1] * cell;
  return arena_format(
      arena,
      "%smoved %.0f pixels %s and %.0f %s; align the depth with the picture that the masks were "
      "made from, and give that picture's intrinsics",
      move->scale == 1 ? "" : arena_format(arena, "scaled by %.2f and ", move->scale), fabs(x),
      x < 0 ? "left" : "right", fabs(y), y < 0 ? "up" : "down");
}

// Masks may bleed on all sides, or fall short, and be aligned all the same.
static double given_match(const Search* search) {
  const double plain = try_move(search, (MaskMove){.scale = 1}, search->on, 1).match;
  double best = plain;
  for (int step = -2; step <= 4 && plain > -kGoodMatch; step++) {
    const MaskMove move = {.scale = 1, .inset = step * search->on / 2};
    best = greater(best, try_move(search, move, search->on, 1).match);
  }
  return best;
}

static bool is_convincing(const Search* search, Trial trial, double given) {
  const StepShare share = mask_outlines_match(search->outlines, &trial.move, search->on, 1);
  int sides = 0;
  for (int side = 0; side < 4; side++) sides += share.sides[side] > kLeastSideMatch;
  double least = kLeastMatch * (trial.move.scale == 1 ? 1 : square(kWorthAScale));
  if (search->outlines->length < kShortOutline * search->focal) {
    // A move of over its own width would put the mask on another thing.
    if (offset_of(search->outlines, &trial.move) > search->outlines->length / 4.0) return false;
    least *= kShortOutlineCost;
  }
  return sides >= LEAST_SIDES && trial.match > greater(least, kBetterMatch * given);
}

static bool check_outlines(const Loading* load, int v, Arena* arena) {
  const View* view = &load->frames->views[v];
  const Outlines outlines = mask_outlines_find(arena, view);
  if (outlines.count < LEAST_CROSSINGS) return true;
  // A long lens must not make the search cover more than the image.
  const double focal = lesser(view->camera.fx / outlines.cell, 2 * outlines.width);
  const Search search = {&outlines, focal, greater(kNear * focal, 2 * kLeastReach),
                         greater(kOn * focal, kLeastReach)};
  const double given = given_match(&search);
  const char* where = load->manifest->views.items[v].where;
  if (given > kGoodMatch) return true;
  if (given < -kGoodMatch) {
    return mix_up(load, where,
                  "the masks seem inverted, since the depth steps up where they end; make the "
                  "objects bright and the background 0");
  }
  const Trial best = best_move(&search);
  const double offset = offset_of(&outlines, &best.move);
  if (!is_convincing(&search, best, given) || offset < greater(kUsualOffset * focal, kLeastReach))
    return true;
  const char* message = arena_format(
      arena,
      "the masks are not aligned with %s: %.0f%% of their outline lies on a step in the depth, but "
      "%.0f%% once they are %s",
      load->manifest->names.depth, 100 * greater(given, 0), 100 * best.match,
      describe(arena, &best.move, outlines.cell));
  if (offset > kHarmfulOffset * focal) return mix_up(load, where, "%s", message);
  import_warn(&load->options, where, "%s", message);
  return true;
}

bool alignment_check(const Loading* load, int v) {
  if (!has_pixels(&load->frames->views[v])) return true;
  Arena* arena = arena_child(load->scratch);
  const bool is_aligned = check_outlines(load, v, arena);
  arena_release(arena);
  return is_aligned;
}
