// Where to cut a part. A sample lies on the hull when no other rises above its tangent plane, so a
// table of those rises scores every position of a plane in one sweep, without building a hull.
#include <stdlib.h>

#include "core/kernel.h"
#include "solver/decomposition/part.h"
#include "solver/tuning.h"

enum { PROBES = 128, MAX_DIRECTIONS = 40, FINALISTS = 3, WORST_PROBES = 6, TRIAL_SAMPLES = 600 };

typedef struct {
  int count;
  Vec3 points[PROBES], normals[PROBES];
  float weights[PROBES];
  float rise[PROBES][PROBES];  // [j][i]: of j above the tangent plane of i
} Probes;

typedef struct {
  Plane plane;
  double score;
} Cut;

typedef struct {
  double along;
  int index;
} Rank;

static int by_position(const void* a, const void* b) {
  const Rank *p = a, *q = b;
  return p->along != q->along ? (p->along > q->along) - (p->along < q->along) : p->index - q->index;
}

// scores[k] gains the error of the first k + 1 probes in the order, or of those after them.
VECTOR_KERNEL static void sweep(const Probes* probes, const Rank* order, bool backward,
                                double* scores) {
  float highest[PROBES] = {0}, present[PROBES] = {0};
  for (int k = 0; k + 1 < probes->count; k++) {
    int j = order[backward ? probes->count - 1 - k : k].index;
    const float* rise = probes->rise[j];
    float sums[8] = {0};
    present[j] = probes->weights[j];
    for (int i = 0; i < PROBES; i++) highest[i] = rise[i] > highest[i] ? rise[i] : highest[i];
    for (int i = 0; i < PROBES; i += 8) {
      for (int lane = 0; lane < 8; lane++)
        sums[lane] += present[i + lane] * highest[i + lane] * highest[i + lane];
    }
    for (int lane = 0; lane < 8; lane++) scores[backward ? probes->count - 2 - k : k] += sums[lane];
  }
}

static Cut best_position(const Probes* probes, Vec3 direction) {
  Rank order[PROBES];
  double scores[PROBES] = {0};
  for (int i = 0; i < probes->count; i++) order[i] = (Rank){dot(probes->points[i], direction), i};
  qsort(order, (size_t)probes->count, sizeof *order, by_position);
  sweep(probes, order, false, scores);
  sweep(probes, order, true, scores);
  Cut best = {.score = INFINITY};
  for (int k = 2; k + 3 < probes->count; k++) {
    if (scores[k] < best.score)
      best = (Cut){{direction, -(order[k].along + order[k + 1].along) / 2}, scores[k]};
  }
  return best;
}

// The part's own axes and diagonals, the axes of its normals, and the creases that are deepest.
static int list_directions(const Probes* probes, Mat3 axes, Vec3 directions[MAX_DIRECTIONS]) {
  int count = 0;
  Mat3 scatter = {0}, normal_axes;
  Rank worst[PROBES];
  int partners[PROBES] = {0};
  for (int i = 0; i < probes->count; i++) {
    scatter = mat_add(scatter, outer(probes->normals[i], probes->normals[i]));
    for (int j = 0; j < probes->count; j++)
      if (probes->rise[j][i] > probes->rise[partners[i]][i]) partners[i] = j;
    worst[i] = (Rank){-probes->rise[partners[i]][i], i};
  }
  symmetric_eigen(scatter, &normal_axes);
  for (int axis = 0; axis < 3; axis++) {
    directions[count++] = column(normal_axes, axis);
    directions[count++] = column(axes, axis);
    directions[count++] = normalize(add(column(axes, axis), column(axes, (axis + 1) % 3)));
    directions[count++] = normalize(sub(column(axes, axis), column(axes, (axis + 1) % 3)));
  }
  qsort(worst, (size_t)probes->count, sizeof *worst, by_position);
  for (int k = 0; k < WORST_PROBES; k++) {
    int i = worst[k * probes->count / (3 * WORST_PROBES)].index, j = partners[i];
    directions[count++] = probes->normals[i];
    directions[count++] = normalize(sub(probes->normals[i], probes->normals[j]));
    directions[count++] = normalize(sub(probes->points[i], probes->points[j]));
  }
  return count;
}

static Probes* draw_probes(Arena* arena, const Surface* surface, const Part* part) {
  Probes* probes = NEW(arena, Probes, 1);
  probes->count = imin(part->count, PROBES);
  for (int i = 0; i < probes->count; i++) {
    probes->points[i] = surface->samples[part->samples[i]];
    probes->normals[i] = surface->normals[part->samples[i]];
    probes->weights[i] = (float)surface->weights[part->samples[i]];
  }
  for (int j = 0; j < probes->count; j++) {
    for (int i = 0; i < probes->count; i++) {
      probes->rise[j][i] =
          (float)dot(probes->normals[i], sub(probes->points[j], probes->points[i]));
    }
  }
  return probes;
}

// The best few cuts by the sweep, in clearly different directions, and one through the middle.
static int shortlist(const Probes* probes, Plane finalists[FINALISTS + 1]) {
  Affine frame = principal_frame(probes->points, probes->count);
  Vec3 directions[MAX_DIRECTIONS];
  Cut cuts[MAX_DIRECTIONS] = {0};
  int count = list_directions(probes, frame.linear, directions), kept = 0;
  for (int i = 0; i < count; i++) cuts[i] = best_position(probes, directions[i]);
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

// Returns the halves' error; infinite if one of them is nearly empty.
static double divide(Arena* arena, const Surface* surface, const Part* part, Plane plane,
                     Part halves[2]) {
  for (int side = 0; side < 2; side++) {
    int count = part->cells->plane_count;
    Plane* planes = NEW(arena, Plane, count + 1);
    for (int i = 0; i < count; i++) planes[i] = part->cells->planes[i];
    planes[count] = side ? (Plane){neg(plane.normal), -plane.offset} : plane;
    Cell cell = {planes, count + 1, NULL};
    halves[side] =
        (Part){.cells = COPY(arena, Cell, &cell, 1), .samples = NEW(arena, int, part->count)};
  }
  for (int i = 0; i < part->count; i++) {
    Part* half = &halves[height_above(plane, surface->samples[part->samples[i]]) > 0];
    half->samples[half->count++] = part->samples[i];
  }
  if (imin(halves[0].count, halves[1].count) < 3) return INFINITY;
  for (int side = 0; side < 2; side++)
    part_measure(arena, surface, NULL, 0, kPartVertices, &halves[side]);
  return halves[0].error + halves[1].error;
}

bool part_split(Arena* arena, const Surface* surface, const Part* part, Part halves[2]) {
  if (part->count < 12) return false;
  Arena mark = *arena;
  Plane finalists[FINALISTS + 1];
  int count = shortlist(draw_probes(arena, surface, part), finalists);
  Cut best = {.score = INFINITY};
  Part sampled = *part;
  sampled.count = imin(part->count, TRIAL_SAMPLES);
  for (int i = 0; i < count + 2; i++) {
    // The sweep saw few samples, so the winner is also tried a little to either side.
    Plane plane = i < count ? finalists[i] : best.plane;
    if (i >= count)
      plane.offset +=
          i == count ? kCutNudge * surface->units.detail : -kCutNudge * surface->units.detail;
    double error = divide(arena, surface, &sampled, plane, halves);
    if (error < best.score) best = (Cut){plane, error};
  }
  arena_rewind(arena, mark);
  return isfinite(best.score) && isfinite(divide(arena, surface, part, best.plane, halves));
}
