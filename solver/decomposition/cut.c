// Where to cut a part. A sample lies on the hull when no other rises above its tangent plane, so a
// table of those rises scores every position of a plane in one sweep, without building a hull.
#include "core/kernel.h"
#include "core/parallel.h"
#include "core/statistics.h"
#include "solver/decomposition/part.h"
#include "solver/tuning.h"

enum { PROBES = 128, MAX_DIRECTIONS = 40, FINALISTS = 3, WORST_PROBES = 6 };

// Two directions with this cosine between them give the same cuts.
static const double kSameDirection = 0.99999;

enum { PROBE_BLOCKS = PROBES / LANES };

typedef struct {
  int count;
  Vec3 points[PROBES], normals[PROBES];
  LaneVec offsets[PROBE_BLOCKS];  // of the points, from the first
  // [j][i]: the rise of j above the tangent plane of i, squared and times the weight of i.
  Lanes errors[PROBES][PROBE_BLOCKS];
  float highest[PROBES];  // per probe, the most that another rises above its plane
  int partners[PROBES];   // that other
} Probes;

typedef struct {
  Plane plane;
  double score;
} Cut;

// The indices of the probes by ascending value. Each counts those before it, which takes no branch.
LANE_FUNCTION void rank_probes(const float values[PROBES], int count, int order[PROBES]) {
  // As whole numbers of the same order, whose last bits are the index.
  int keys[PROBES];
  memcpy(keys, values, sizeof keys);
  for (int i = 0; i < PROBES; i++)
    keys[i] = i < count ? ((keys[i] < 0 ? keys[i] ^ INT_MAX : keys[i]) & -PROBES) | i : INT_MAX;
  for (int i = 0; i < count; i++) {
    int before = 0;
    for (int j = 0; j < PROBES; j++) before += keys[j] < keys[i];
    order[before] = i;
  }
}

// scores[k] gains the error of the first k + 1 probes in the order, or of those after them.
LANE_FUNCTION void sweep(const Probes* probes, const int* order, const LaneMask* ranks,
                         bool backward, float* scores) {
  // Two blocks of probes at a time stay in registers.
  Lanes sums[PROBES];
  const int last = probes->count - 1;
  for (int k = 0; k < last; k++) sums[k] = (Lanes){0};
  for (int b = 0; b < lane_blocks(probes->count); b += 2) {
    Lanes worst[2] = {0};
    const LaneMask turns[2] = {backward ? last - ranks[b] : ranks[b],
                               backward ? last - ranks[b + 1] : ranks[b + 1]};
    LaneMask now = {0};
    for (int k = 0; k < last; k++) {
      const Lanes* errors = &probes->errors[order[backward ? last - k : k]][b];
      now += 1;
      for (int i = 0; i < 2; i++) worst[i] = lanes_greater(errors[i], worst[i]);
      sums[k] += (Lanes)((LaneMask)worst[0] & (turns[0] < now)) +
                 (Lanes)((LaneMask)worst[1] & (turns[1] < now));
    }
  }
  for (int k = 0; k < last; k++) scores[backward ? last - 1 - k : k] += lanes_sum(sums[k]);
}

VECTOR_KERNEL static Cut best_position(const Probes* probes, Vec3 direction) {
  float along[PROBES], scores[PROBES] = {0};
  for (int b = 0; b < PROBE_BLOCKS; b++) {
    const Lanes own = lanes_dot(probes->offsets[b], lanes_of_vec(direction));
    memcpy(&along[b * LANES], &own, sizeof own);
  }
  int order[PROBES] = {0};
  rank_probes(along, probes->count, order);
  LaneMask ranks[PROBE_BLOCKS] = {0};
  for (int k = 0; k < probes->count; k++) ranks[order[k] / LANES][order[k] % LANES] = k;
  sweep(probes, order, ranks, false, scores);
  sweep(probes, order, ranks, true, scores);
  Cut best = {.score = INFINITY};
  for (int k = 2; k + 3 < probes->count; k++) {
    if (scores[k] >= best.score) continue;
    const Vec3 middle = lerp(probes->points[order[k]], probes->points[order[k + 1]], 0.5);
    best = (Cut){plane_through(middle, direction), scores[k]};
  }
  return best;
}

// The part's own axes and diagonals, the axes of its normals, and the creases that are deepest.
VECTOR_KERNEL static int list_directions(const Probes* probes, Mat3 axes,
                                         Vec3 directions[MAX_DIRECTIONS]) {
  int count = 0;
  Mat3 scatter = {0}, normal_axes;
  for (int i = 0; i < probes->count; i++)
    scatter = mat_add(scatter, outer(probes->normals[i], probes->normals[i]));
  symmetric_eigen(scatter, &normal_axes);
  for (int axis = 0; axis < 3; axis++) {
    directions[count++] = column(normal_axes, axis);
    directions[count++] = column(axes, axis);
    directions[count++] = normalize(add(column(axes, axis), column(axes, (axis + 1) % 3)));
    directions[count++] = normalize(sub(column(axes, axis), column(axes, (axis + 1) % 3)));
  }
  int order[PROBES] = {0};
  rank_probes(probes->highest, probes->count, order);
  for (int k = 0; k < WORST_PROBES; k++) {
    const int rank = probes->count - 1 - k * probes->count / (3 * WORST_PROBES);
    if (rank < 0 || rank >= PROBES) break;
    const int i = order[rank], j = probes->partners[i];
    directions[count++] = probes->normals[i];
    directions[count++] = normalize(sub(probes->normals[i], probes->normals[j]));
    directions[count++] = normalize(sub(probes->points[i], probes->points[j]));
  }
  return count;
}

VECTOR_KERNEL static Probes* draw_probes(Arena* arena, const Surface* surface, const Part* part) {
  Probes* probes = NEW(arena, Probes, 1);
  probes->count = imin(part->count, PROBES);
  LaneVec normals[PROBE_BLOCKS] = {0};
  Lanes weights[PROBE_BLOCKS] = {0};
  for (int i = 0; i < probes->count; i++) {
    probes->points[i] = surface->samples[part->samples[i]];
    probes->normals[i] = surface->normals[part->samples[i]];
    lane_set(&probes->offsets[i / LANES], i % LANES, sub(probes->points[i], probes->points[0]));
    lane_set(&normals[i / LANES], i % LANES, probes->normals[i]);
    weights[i / LANES][i % LANES] = (float)surface->weights[part->samples[i]];
  }
  for (int b = 0; b < lane_blocks(probes->count); b++) {
    Lanes highest = {0};
    LaneMask partners = {0};
    for (int j = 0; j < probes->count; j++) {
      const LaneVec other = lanes_of_vec(sub(probes->points[j], probes->points[0]));
      const Lanes rise =
          lanes_greater(lanes_dot(normals[b], lanes_sub(other, probes->offsets[b])), (Lanes){0});
      probes->errors[j][b] = weights[b] * rise * rise;
      partners ^= (partners ^ j) & (rise > highest);
      highest = lanes_greater(rise, highest);
    }
    memcpy(&probes->highest[b * LANES], &highest, sizeof highest);
    memcpy(&probes->partners[b * LANES], &partners, sizeof partners);
  }
  return probes;
}

// The best few cuts by the sweep, in clearly different directions, and one through the middle.
static int shortlist(const Probes* probes, Plane finalists[FINALISTS + 1]) {
  Affine frame = principal_frame(probes->points, probes->count);
  Vec3 directions[MAX_DIRECTIONS];
  Cut cuts[MAX_DIRECTIONS] = {0};
  int count = list_directions(probes, frame.linear, directions), kept = 0;
  for (int i = 0; i < count; i++) {
    bool is_new = true;
    for (int k = 0; k < i; k++) is_new &= fabs(dot(directions[i], directions[k])) < kSameDirection;
    cuts[i] = is_new ? best_position(probes, directions[i]) : (Cut){.score = INFINITY};
  }
  while (kept < FINALISTS) {
    int best = 0;
    for (int i = 1; i < count; i++)
      if (cuts[i].score < cuts[best].score) best = i;
    if (isinf(cuts[best].score)) break;
    Plane plane = finalists[kept++] = cuts[best].plane;
    for (int i = 0; i < count; i++)
      if (fabs(dot(directions[i], plane.normal)) > 0.99) cuts[i].score = INFINITY;
  }
  finalists[kept++] = plane_through(frame.offset, frame.linear.x);
  return kept;
}

// One way to cut a part. Its halves are measured side by side, each in its own arena.
typedef struct {
  Plane plane;
  Part halves[2];  // one that is nearly empty has an infinite error
  Arena* arenas[2];
} Trial;

typedef struct {
  const Surface* surface;
  const Part* part;
  Trial* trials;
} Trials;

static void measure_half(void* context, int index, Arena* scratch) {
  (void)scratch;
  const Trials* t = context;
  Trial* trial = &t->trials[index / 2];
  const Part* part = t->part;
  const int side = index % 2, count = part->cells->plane_count;
  Arena* arena = trial->arenas[side];
  Plane* planes = NEW(arena, Plane, count + 1);
  for (int i = 0; i < count; i++) planes[i] = part->cells->planes[i];
  planes[count] = side ? plane_flip(trial->plane) : trial->plane;
  const Cell cell = {planes, count + 1, NULL};
  Part half = {.cells = COPY(arena, Cell, &cell, 1),
               .samples = NEW_UNSET(arena, int, part->count),
               .error = INFINITY};
  for (int i = 0; i < part->count; i++) {
    half.samples[half.count] = part->samples[i];
    half.count += (height_above(trial->plane, t->surface->samples[part->samples[i]]) > 0) == side;
  }
  if (imin(half.count, part->count - half.count) >= 3)
    part_measure(arena, t->surface, NULL, 0, kPartVertices, &half);
  trial->halves[side] = half;
}

static double error_of(const Trial* trial) {
  return trial->halves[0].error + trial->halves[1].error;
}

// Tries the planes, and keeps in `best` whichever leaves the least error.
static void try_cuts(Arena* arena, const Surface* surface, const Part* part, const Plane* planes,
                     int count, Trial* best) {
  Trial trials[FINALISTS + 1];
  for (int i = 0; i < count; i++)
    trials[i] = (Trial){planes[i], .arenas = {arena_child(arena), arena_child(arena)}};
  parallel_for(0, 2 * count, measure_half, &(Trials){surface, part, trials});
  double errors[FINALISTS + 1];
  for (int i = 0; i < count; i++) errors[i] = error_of(&trials[i]);
  const int* order = ascending_order(arena, errors, count);
  for (int i = 0; i < count; i++) {
    Trial *trial = &trials[order[i]], loser = *trial;
    for (int side = 0; side < 2 && error_of(trial) < error_of(best); side++)
      part_add_chords(surface, &trial->halves[side]);
    if (error_of(trial) < error_of(best)) {
      loser = *best;
      *best = *trial;
    }
    for (int side = 0; side < 2 && loser.arenas[side]; side++) arena_release(loser.arenas[side]);
  }
}

bool part_split(Arena* arena, const Surface* surface, const Part* part, Part halves[2]) {
  if (part->count < 12) return false;
  const Arena mark = *arena;
  Plane finalists[FINALISTS + 1];
  const int count = shortlist(draw_probes(arena, surface, part), finalists);
  arena_rewind(arena, mark);
  Part sampled = *part;
  sampled.count = imin(part->count, kTrialSamples);
  Trial best = {.halves = {{.error = INFINITY}}};
  try_cuts(arena, surface, &sampled, finalists, count, &best);
  if (isinf(error_of(&best))) return false;
  // The sweep saw few samples, so the winner is also tried a little to either side.
  const double nudge = kCutNudge * surface->units.detail;
  const Plane nudged[2] = {{best.plane.normal, best.plane.offset + nudge},
                           {best.plane.normal, best.plane.offset - nudge}};
  if (part->count > kLeastNudged) try_cuts(arena, surface, &sampled, nudged, 2, &best);
  if (sampled.count < part->count) {
    const Plane plane = best.plane;
    best.halves[0].error = INFINITY;
    try_cuts(arena, surface, part, &plane, 1, &best);
  }
  halves[0] = best.halves[0];
  halves[1] = best.halves[1];
  return isfinite(error_of(&best));
}
