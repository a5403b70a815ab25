// Approximate convex decomposition. Partitions the samples of a surface into at most max_hulls
// parts so as to
//
//   minimise  Σ weight · depth²   over the samples,
//
// where a sample's depth is its distance, along its normal, under the convex hull of its part. A
// hull that spans a cavity buries samples deeply, so cavities stay open.
//
// The method is greedy: it splits by planes into more parts than are allowed, and then merges
// neighbours. Merging undoes the early cuts that turned out to be needless.
#include "solver/decomposition/decomposition.h"

#include <stdlib.h>

#include "geometry/distance.h"
#include "solver/decomposition/part.h"
#include "solver/tuning.h"

typedef struct {
  int first, second;
  Part joined;
  double cost;
} Join;

typedef struct {
  Arena* arena;
  const Surface* surface;
  LIST(Part) parts;  // those that were joined have no samples
  LIST(Join) joins;
  double least_gain;  // the decrease in error that is worth another hull
  int* covered;       // scratch space, with room for every sample
  double* work;       // likewise
  double* depths;     // per sample
} Decomposition;

static void split_all(Decomposition* d, int most) {
  while (d->parts.count < most) {
    Part* worst = NULL;
    for (Part* part = d->parts.items; part < d->parts.items + d->parts.count; part++)
      if (!part->is_convex && (!worst || part->error > worst->error)) worst = part;
    if (!worst || worst->error < d->least_gain) return;
    Part halves[2];
    if (part_split(d->arena, d->surface, worst, halves)) {
      *worst = halves[0];
      PUSH(d->arena, d->parts, halves[1]);
    } else {
      worst->is_convex = true;
    }
  }
}

// The points that span a part.
static Convex corners_of(Decomposition* d, const Part* part) {
  if (part->hull.face_count) return convex_of(&part->hull);
  Vec3* points = NEW(d->arena, Vec3, part->count);
  for (int i = 0; i < part->count; i++) points[i] = d->surface->samples[part->samples[i]];
  return (Convex){points, part->count, {0, 0, 0}};
}

static Part joined_part(Decomposition* d, const Part* a, const Part* b, Convex from_a,
                        Convex from_b) {
  Part part = {.cells = a->cells,
               .samples = NEW(d->arena, int, a->count + b->count),
               .count = a->count + b->count};
  for (const Cell* cell = b->cells; cell; cell = cell->next) {
    Cell copy = {cell->planes, cell->plane_count, part.cells};
    part.cells = COPY(d->arena, Cell, &copy, 1);
  }
  for (int i = 0, j = 0; i + j < part.count;) {
    bool take_a = j == b->count || (i < a->count && a->samples[i] < b->samples[j]);
    part.samples[i + j] = take_a ? a->samples[i] : b->samples[j];
    ++*(take_a ? &i : &j);
  }
  Vec3* corners = NEW(d->arena, Vec3, from_a.count + from_b.count);
  for (int i = 0; i < from_a.count; i++) corners[i] = from_a.points[i];
  for (int i = 0; i < from_b.count; i++) corners[from_a.count + i] = from_b.points[i];
  part_measure(d->arena, d->surface, corners, from_a.count + from_b.count, kSoleHullVertices,
               &part);
  return part;
}

// The error that a hull adds by covering the samples of parts other than `first` and `second`.
static double covering_error(const Decomposition* d, const Hull* hull, int first, int second) {
  double added = 0;
  for (int p = 0; p < d->parts.count && hull->face_count; p++) {
    const Part* part = &d->parts.items[p];
    if (p == first || p == second ||
        (part->hull.face_count && box_gap2(part->hull.box, hull->box) > 0))
      continue;
    int count = 0;
    for (int i = 0; i < part->count; i++) {
      if (hull_contains(hull, d->surface->samples[part->samples[i]], 0))
        d->covered[count++] = part->samples[i];
    }
    sample_depths(d->surface, d->covered, count, hull, d->work);
    for (int i = 0; i < count; i++) {
      added += d->surface->weights[d->covered[i]] *
               greater(0, square(d->work[i]) - square(d->depths[d->covered[i]]));
    }
  }
  return added;
}

// Lists the joins of part `second` with the earlier parts within `reach`.
static void offer_joins(Decomposition* d, int second, double reach) {
  const Part* b = &d->parts.items[second];
  if (!b->count) return;
  Convex from_b = corners_of(d, b);
  for (int first = 0; first < second; first++) {
    const Part* a = &d->parts.items[first];
    if (!a->count) continue;
    Convex from_a = corners_of(d, a);
    if (convex_separation(from_a, from_b, reach).distance > reach) continue;
    Join join = {first, second, joined_part(d, a, b, from_a, from_b), 0};
    double buried = covering_error(d, &join.joined.hull, first, second);
    join.cost = join.joined.error + buried - a->error - b->error;
    join.joined.is_convex &=
        buried < join.joined.count * square(kLeastConcavity * d->surface->units.detail);
    PUSH(d->arena, d->joins, join);
  }
}

static void note_depths(Decomposition* d, const Part* part) {
  sample_depths(d->surface, part->samples, part->count, &part->hull, d->work);
  for (int i = 0; i < part->count; i++) d->depths[part->samples[i]] = d->work[i];
}

static const Join* cheapest_join(const Decomposition* d, bool only_convex) {
  const Join* best = NULL;
  for (int i = 0; i < d->joins.count; i++) {
    const Join* join = &d->joins.items[i];
    if (!d->parts.items[join->first].count || !d->parts.items[join->second].count) continue;
    if (only_convex && !join->joined.is_convex && join->cost > d->least_gain) continue;
    if (!best || join->cost < best->cost) best = join;
  }
  return best;
}

static void join_all(Decomposition* d, int max_hulls) {
  double reach = 2 * d->surface->spacing;
  for (int p = 0; p < d->parts.count; p++) note_depths(d, &d->parts.items[p]);
  for (int p = 0; p < d->parts.count; p++) offer_joins(d, p, reach);
  for (int left = d->parts.count; left > 1;) {
    const Join* join = cheapest_join(d, left <= max_hulls);
    if (!join && left <= max_hulls) return;
    if (!join) {  // more separate pieces than the budget allows
      reach *= 2;
      for (int p = 0; p < d->parts.count; p++) offer_joins(d, p, reach);
      continue;
    }
    d->parts.items[join->first].count = d->parts.items[join->second].count = 0;
    PUSH(d->arena, d->parts, join->joined);
    note_depths(d, &join->joined);
    offer_joins(d, d->parts.count - 1, reach);
    left--;
  }
}

static int by_size(const void* a, const void* b) {
  const Part *p = a, *q = b;
  return p->count != q->count || !p->count ? q->count - p->count : p->samples[0] - q->samples[0];
}

Hulls decompose(Arena* arena, const Surface* surface, int max_hulls) {
  Decomposition d = {.arena = arena,
                     .surface = surface,
                     .covered = NEW(arena, int, surface->sample_count),
                     .work = NEW(arena, double, surface->sample_count),
                     .depths = NEW(arena, double, surface->sample_count)};
  d.least_gain =
      surface->sample_count * square(kLeastGain * surface->spacing + surface->roughness / 3);
  // 1. Start with the whole surface as one part.
  Part whole = {.cells = NEW(arena, Cell, 1),
                .samples = NEW(arena, int, surface->sample_count),
                .count = surface->sample_count};
  for (int i = 0; i < whole.count; i++) whole.samples[i] = i;
  part_measure(arena, surface, NULL, 0, kSoleHullVertices, &whole);
  PUSH(arena, d.parts, whole);
  // 2. Split the part with the largest error (cut.c), until all are convex or there are too many.
  if (max_hulls > 1) split_all(&d, (int)(kOversplit * max_hulls));
  // 3. Merge the cheapest neighbours, down to the limit, and further while that costs little.
  if (d.parts.count > 1) join_all(&d, max_hulls);
  // 4. Build a hull with few vertices for each part (part.c), from the exact mesh.
  qsort(d.parts.items, (size_t)d.parts.count, sizeof(Part), by_size);
  Hulls hulls = {0};
  Arena* scratch = arena_child(arena);
  for (int p = 0; p < d.parts.count && d.parts.items[p].count; p++) {
    // A part gets vertices by its share of the surface.
    int vertices = imin(kSoleHullVertices,
                        kLeastVertices + kSharedVertices * d.parts.items[p].count / whole.count);
    Hull hull = part_solid(arena, scratch, surface, &d.parts.items[p], vertices);
    if (hull.face_count) PUSH(arena, hulls, hull);
    arena_release(scratch);
  }
  return hulls;
}
