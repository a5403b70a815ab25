// Cuts the exact mesh into pieces so as to
//
//   minimise  their number   subject to  no piece's convex hull contains a probe.
//
// decomposition.c lowers a mean error over samples, in which a narrow bore hardly counts. This
// method is as greedy, but it follows the largest error, and cuts where that lies (piece.c).
#include "solver/decomposition/open_hollows.h"

#include "core/parallel.h"
#include "core/statistics.h"
#include "geometry/distance.h"
#include "geometry/face_table.h"
#include "geometry/mass.h"
#include "solver/decomposition/piece.h"
#include "solver/tuning.h"

typedef LIST(Piece) Pieces;  // those that were joined have no hull

typedef struct {
  int first, second;
  double cost;
} Join;

typedef LIST(Join) Joins;

static void split_all(Arena* arena, const Hollows* hollows, Pieces* pieces, int most) {
  while (pieces->count < most) {
    Piece* worst = pieces->items;
    for (Piece* piece = pieces->items; piece < pieces->items + pieces->count; piece++)
      if (piece->worst_ratio > worst->worst_ratio) worst = piece;
    if (worst->worst_ratio == 0) return;
    Piece halves[2];
    if (piece_split(arena, hollows, worst, halves)) {
      *worst = halves[0];
      PUSH(arena, *pieces, halves[1]);
    } else {
      worst->worst_ratio = 0;
    }
  }
}

typedef struct {
  const Hollows* hollows;
  const Piece* pieces;
  Join* joins;
} Offers;

static void measure_join(void* context, int index, Arena* scratch) {
  const Offers* offers = context;
  Join* join = &offers->joins[index];
  const Piece *a = &offers->pieces[join->first], *b = &offers->pieces[join->second];
  join->cost = piece_join(scratch, offers->hollows, a, b).error - a->error - b->error;
}

// Lists the joins of each piece from number `from` on with the earlier pieces that it nearly meets.
static void offer_joins(Arena* arena, const Hollows* hollows, Pieces pieces, int from,
                        Joins* joins) {
  const double reach = hollows->surface->spacing;
  const int known = joins->count;
  for (int second = from; second < pieces.count; second++) {
    const Hull* b = &pieces.items[second].hull;
    for (int first = 0; first < second && b->face_count; first++) {
      const Hull* a = &pieces.items[first].hull;
      if (a->face_count && box_gap2(a->box, b->box) <= square(reach) &&
          convex_separation(convex_of(a), convex_of(b), reach).distance <= reach)
        PUSH(arena, *joins, (Join){first, second, 0});
    }
  }
  if (joins->count > known)
    parallel_for(0, joins->count - known, measure_join,
                 &(Offers){hollows, pieces.items, joins->items + known});
}

static const Join* cheapest_join(Pieces pieces, Joins joins) {
  const Join* best = NULL;
  for (int i = 0; i < joins.count; i++) {
    const Join* join = &joins.items[i];
    if (pieces.items[join->first].hull.face_count && pieces.items[join->second].hull.face_count &&
        join->cost < (best ? best->cost : INFINITY))
      best = join;
  }
  return best;
}

// False if too many pieces lie apart.
static bool join_all(Arena* arena, const Hollows* hollows, Pieces* pieces, int max_hulls) {
  Joins joins = {0};
  offer_joins(arena, hollows, *pieces, 0, &joins);
  for (int left = pieces->count;; left--) {
    const Join* join = cheapest_join(*pieces, joins);
    if (!join || (join->cost > 0 && left <= max_hulls)) return left <= max_hulls;
    Piece *a = &pieces->items[join->first], *b = &pieces->items[join->second];
    const Piece joined = piece_join(arena, hollows, a, b);
    a->hull = b->hull = (Hull){0};
    PUSH(arena, *pieces, joined);
    offer_joins(arena, hollows, *pieces, pieces->count - 1, &joins);
  }
}

// A thin hull is made as thick as any other, unless that would narrow a hollow.
static Hull final_hull(Arena* arena, const Hollows* hollows, Hull* exact, int max_vertices) {
  Units units = hollows->surface->units;
  units.detail = lesser(units.detail, hollows->least_tolerance / kHullTolerance);
  const int count = exact->vertex_count;
  Hull thick = solid_hull(arena, arena, units, COPY(arena, Vec3, exact->vertices, count), count,
                          max_vertices);
  if (hollows_filled(hollows, (Hulls){&thick, 1, 1}) <=
      hollows_filled(hollows, (Hulls){exact, 1, 1}))
    return thick;
  units.clearance = lesser(units.clearance, hollows->least_tolerance / kLeastThickness);
  return solid_hull(arena, arena, units, COPY(arena, Vec3, exact->vertices, count), count,
                    max_vertices);
}

// Empty on failure.
static Hulls decompose_around(Arena* arena, const Hollows* hollows, int max_hulls) {
  // 1. Split the piece that reaches farthest past its tolerance, until none does.
  Pieces pieces = {0};
  PUSH(arena, pieces, piece_whole(arena, hollows));
  split_all(arena, hollows, &pieces, (int)(kOversplit * max_hulls));
  // 2. Merge the neighbours that lose nothing by it, and the cheapest while there are too many.
  Hulls hulls = {0};
  if (!join_all(arena, hollows, &pieces, max_hulls)) return hulls;
  // 3. Reduce each hull to few vertices, by its share of the volume.
  double *keys = NEW(arena, double, pieces.count), total = 0;
  for (int p = 0; p < pieces.count; p++)
    total += keys[p] = -hull_moments(&pieces.items[p].hull).volume;
  const int* order = ascending_order(arena, keys, pieces.count);
  for (int k = 0; k < pieces.count; k++) {
    Hull* exact = &pieces.items[order[k]].hull;
    if (!exact->face_count) continue;
    const int vertices =
        imin(kSoleHullVertices, kLeastVertices + (int)(kSharedVertices * keys[order[k]] / total));
    const Hull hull = final_hull(arena, hollows, exact, vertices);
    if (hull.face_count) PUSH(arena, hulls, hull);
  }
  return hulls;
}

// From the surface to the hulls' outer surface.
static double mean_distance(Arena* arena, const Surface* surface, Hulls hulls) {
  enum { SAMPLES = 1000 };
  const int count = imin(SAMPLES, surface->sample_count);
  FaceTable* faces = face_table_create(arena, hulls.items, hulls.count);
  double sum = 0;
  for (int i = 0; i < count; i++) {
    SurfacePoint found;
    face_table_nearest(faces, surface->samples[i], &(Facing){surface->normals[i], 0}, 1,
                       kMatchSigmas * kLooseTolerance * surface->units.detail, &found);
    sum += found.distance;
  }
  return sum / count;
}

bool blocks_hollows(const Hollows* hollows, Hulls hulls) {
  return hollows_blockage(hollows, hulls, hollows->tolerance > 0 ? 1 : kBlockingSlack).intrusion >
         0;
}

static bool is_worth_opening(const Hollows* hollows, Hulls coarse, int max_hulls) {
  const Surface* surface = hollows->surface;
  const double blocked = hollows_blockage(hollows, coarse, kBlockingSlack).area;
  if (surface->mesh.triangle_count < kSimpleMeshTriangles) return blocked > 0;
  return coarse.count < max_hulls &&
         blocked > kLeastBlockedShare * surface->sample_count * square(surface->spacing);
}

bool may_need_opening(Arena* scratch, const Surface* surface, bool is_exact, Hulls coarse,
                      int max_hulls) {
  if (surface->mesh.triangle_count < kSimpleMeshTriangles) return true;
  if (coarse.count >= max_hulls) return false;
  const Arena mark = *scratch;
  Surface few = *surface;
  few.sample_count = imin(surface->sample_count, kScreenedSamples);
  few.spacing *= sqrt((double)surface->sample_count / few.sample_count);
  const Hollows hollows = hollows_find(scratch, &few, 0, is_exact);
  const double blocked = hollows_blockage(&hollows, coarse, kBlockingSlack).area;
  arena_rewind(scratch, mark);
  // Half of the limit leaves room for the error of so few samples.
  return blocked > kLeastBlockedShare / 2 * few.sample_count * square(few.spacing);
}

Hulls open_hollows(Arena* arena, Hollows* hollows, Hulls coarse, int max_hulls) {
  const Surface* surface = hollows->surface;
  const bool is_given = hollows->tolerance > 0;
  if (!is_given && !is_worth_opening(hollows, coarse, max_hulls)) return coarse;
  hollows_complete(arena, hollows);
  const double filled = hollows_filled(hollows, coarse);
  if (filled == 0) return coarse;
  const Hulls fine = decompose_around(arena, hollows, is_given ? kMostHulls : max_hulls);
  if (!fine.count) return coarse;
  if (is_given) return hollows_filled(hollows, fine) < filled ? fine : coarse;
  const double cost = mean_distance(arena, surface, fine) - mean_distance(arena, surface, coarse);
  return hollows_filled(hollows, fine) < kOpenedShare * filled &&
                 cost < kOpeningCost * surface->units.detail
             ? fine
             : coarse;
}
