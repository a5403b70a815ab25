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

#include "core/parallel.h"
#include "geometry/distance.h"
#include "solver/decomposition/depths.h"
#include "solver/decomposition/part.h"
#include "solver/tuning.h"

typedef struct {
  int first, second;
  Part joined;
  double cost;  // until the joined part has its chords, a lower bound
  Arena* arena;
} Join;

typedef struct {
  Arena* arena;
  const Surface* surface;
  LIST(Part) parts;  // those that were joined have no samples
  LIST(Join) joins;
  double least_gain;  // the decrease in error that is worth another hull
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
static Convex corners_of(Arena* arena, const Decomposition* d, const Part* part) {
  if (part->hull.face_count) return convex_of(&part->hull);
  Vec3* points = NEW(arena, Vec3, part->count);
  for (int i = 0; i < part->count; i++) points[i] = d->surface->samples[part->samples[i]];
  return (Convex){points, part->count, {0, 0, 0}};
}

static Part joined_part(Arena* arena, Arena* scratch, const Decomposition* d, const Part* a,
                        const Part* b) {
  Part part = {.cells = a->cells,
               .samples = NEW_UNSET(arena, int, a->count + b->count),
               .count = a->count + b->count};
  for (const Cell* cell = b->cells; cell; cell = cell->next) {
    Cell copy = {cell->planes, cell->plane_count, part.cells};
    part.cells = COPY(arena, Cell, &copy, 1);
  }
  for (int i = 0, j = 0; i + j < part.count;) {
    const int own = i < a->count ? a->samples[i] : INT_MAX,
              other = j < b->count ? b->samples[j] : INT_MAX;
    part.samples[i + j] = imin(own, other);
    i += own < other;
    j += other < own;
  }
  const Convex from_a = corners_of(scratch, d, a), from_b = corners_of(scratch, d, b);
  Vec3* corners = NEW(scratch, Vec3, from_a.count + from_b.count);
  for (int i = 0; i < from_a.count; i++) corners[i] = from_a.points[i];
  for (int i = 0; i < from_b.count; i++) corners[from_a.count + i] = from_b.points[i];
  part_measure(arena, d->surface, corners, from_a.count + from_b.count, kSoleHullVertices, &part);
  return part;
}

// The error that a join's hull adds by covering the samples of other parts.
static double covering_error(Arena* scratch, const Decomposition* d, const Join* join) {
  const Hull* hull = &join->joined.hull;
  int *covered = NEW_UNSET(scratch, int, d->surface->sample_count), count = 0;
  for (int p = 0; p < d->parts.count; p++) {
    const Part* part = &d->parts.items[p];
    if (p == join->first || p == join->second ||
        (part->hull.face_count && box_gap2(part->hull.box, hull->box) > 0))
      continue;
    for (int i = 0; i < part->count; i++) covered[count++] = part->samples[i];
  }
  count = keep_contained(hull, 0, d->surface->samples, covered, count);
  double *depths = NEW_UNSET(scratch, double, count), added = 0;
  sample_depths(d->surface, covered, count, hull, depths);
  for (int i = 0; i < count; i++) {
    added += d->surface->weights[covered[i]] *
             greater(0, square(depths[i]) - square(d->depths[covered[i]]));
  }
  return added;
}

typedef struct {
  const Decomposition* d;
  Join* joins;
} Offers;

static void measure_join(void* context, int index, Arena* scratch) {
  const Decomposition* d = ((const Offers*)context)->d;
  Join* join = &((const Offers*)context)->joins[index];
  const Part *a = &d->parts.items[join->first], *b = &d->parts.items[join->second];
  join->joined = joined_part(join->arena, scratch, d, a, b);
  join->cost = join->joined.error - a->error - b->error;
}

// Adds the rest of the cost.
static void complete_join(const Decomposition* d, Join* join) {
  const Arena mark = *d->arena;
  const double buried = covering_error(d->arena, d, join), before = join->joined.error;
  arena_rewind(d->arena, mark);
  part_add_chords(d->surface, &join->joined);
  join->cost += buried + join->joined.error - before;
  join->joined.is_convex &=
      buried < join->joined.count * square(kLeastConcavity * d->surface->units.detail);
}

// Lists the joins of each part from number `from` on with the earlier parts within `reach`.
static void offer_joins(Decomposition* d, int from, double reach) {
  const int known = d->joins.count;
  for (int second = from; second < d->parts.count; second++) {
    const Part* b = &d->parts.items[second];
    for (int first = 0; first < second && b->count; first++) {
      const Part* a = &d->parts.items[first];
      if (!a->count || (a->hull.face_count && b->hull.face_count &&
                        box_gap2(a->hull.box, b->hull.box) > square(reach)))
        continue;
      if (convex_separation(corners_of(d->arena, d, a), corners_of(d->arena, d, b), reach)
              .distance <= reach)
        PUSH(d->arena, d->joins, (Join){first, second, .arena = arena_child(d->arena)});
    }
  }
  if (d->joins.count > known)
    parallel_for(0, d->joins.count - known, measure_join, &(Offers){d, d->joins.items + known});
}

static void note_depths(Decomposition* d, const Part* part) {
  const Arena mark = *d->arena;
  double* depths = NEW_UNSET(d->arena, double, part->count);
  sample_depths(d->surface, part->samples, part->count, &part->hull, depths);
  for (int i = 0; i < part->count; i++) d->depths[part->samples[i]] = depths[i];
  arena_rewind(d->arena, mark);
}

static Join* cheapest_join(const Decomposition* d, bool only_convex) {
  Join* best = NULL;
  for (int i = 0; i < d->joins.count; i++) {
    Join* join = &d->joins.items[i];
    if (!d->parts.items[join->first].count || !d->parts.items[join->second].count) continue;
    if (only_convex && !join->joined.is_convex && join->cost > d->least_gain) continue;
    if (!best || join->cost < best->cost) best = join;
  }
  return best;
}

static void join_all(Decomposition* d, int max_hulls) {
  double reach = 2 * d->surface->spacing;
  for (int p = 0; p < d->parts.count; p++) note_depths(d, &d->parts.items[p]);
  offer_joins(d, 0, reach);
  for (int left = d->parts.count; left > 1;) {
    Join* join = cheapest_join(d, left <= max_hulls);
    if (!join && left <= max_hulls) return;
    if (!join) {  // more separate pieces than the budget allows
      reach *= 2;
      offer_joins(d, 0, reach);
      continue;
    }
    if (!join->joined.has_chords) {
      complete_join(d, join);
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

typedef struct {
  const Decomposition* d;
  Arena** arenas;  // per part
  Hull* hulls;     // likewise
} Solids;

static void build_solid(void* context, int p, Arena* scratch) {
  const Solids* s = context;
  const Part* part = &s->d->parts.items[p];
  // A part gets vertices by its share of the surface.
  const int vertices = imin(kSoleHullVertices, kLeastVertices + kSharedVertices * part->count /
                                                                    s->d->surface->sample_count);
  s->hulls[p] = part_solid(s->arenas[p], scratch, s->d->surface, part, vertices);
}

static Hulls solid_parts(Arena* arena, const Decomposition* d) {
  qsort(d->parts.items, (size_t)d->parts.count, sizeof(Part), by_size);
  Solids solids = {d, NEW(arena, Arena*, d->parts.count), NEW(arena, Hull, d->parts.count)};
  int count = 0;
  for (; count < d->parts.count && d->parts.items[count].count; count++)
    solids.arenas[count] = arena_child(arena);
  parallel_for(0, count, build_solid, &solids);
  Hulls hulls = {0};
  for (int p = 0; p < count; p++)
    if (solids.hulls[p].face_count) PUSH(arena, hulls, solids.hulls[p]);
  return hulls;
}

Hulls decompose(Arena* arena, const Surface* surface, int max_hulls) {
  Arena* scratch = arena_child(arena);
  surface = surface_with_index(scratch, surface);
  Decomposition d = {
      .arena = scratch, .surface = surface, .depths = NEW(scratch, double, surface->sample_count)};
  d.least_gain =
      surface->sample_count * square(kLeastGain * surface->spacing + surface->roughness / 3);
  // 1. Start with the whole surface as one part.
  Part whole = {.cells = NEW(scratch, Cell, 1),
                .samples = NEW(scratch, int, surface->sample_count),
                .count = surface->sample_count};
  for (int i = 0; i < whole.count; i++) whole.samples[i] = i;
  part_measure(scratch, surface, NULL, 0, kSoleHullVertices, &whole);
  part_add_chords(surface, &whole);
  PUSH(scratch, d.parts, whole);
  // 2. Split the part with the largest error (cut.c), until all are convex or there are too many.
  if (max_hulls > 1) split_all(&d, (int)(kOversplit * max_hulls));
  // 3. Merge the cheapest neighbours, down to the limit, and further while that costs little.
  if (d.parts.count > 1) join_all(&d, max_hulls);
  // 4. Build a hull with few vertices for each part (part.c), from the exact mesh.
  const Hulls hulls = solid_parts(arena, &d);
  arena_release(scratch);
  return hulls;
}
