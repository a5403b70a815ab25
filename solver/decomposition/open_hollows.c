// Cuts the exact mesh into pieces so as to
//
//   minimise  their number   subject to  no piece's convex hull contains a probe.
//
// decomposition.c lowers a mean error over samples, in which a narrow bore hardly counts. This
// method is as greedy, but it follows the largest error, and cuts where that lies (piece.c).
#include "solver/decomposition/open_hollows.h"

#include "core/statistics.h"
#include "geometry/distance.h"
#include "geometry/mass.h"
#include "geometry/union.h"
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

// Lists the joins of piece `second` with the earlier pieces within `reach`.
static void offer_joins(Arena* arena, const Hollows* hollows, Pieces pieces, int second,
                        double reach, Joins* joins) {
  const Piece* b = &pieces.items[second];
  for (int first = 0; first < second && b->hull.face_count; first++) {
    const Piece* a = &pieces.items[first];
    if (!a->hull.face_count || box_gap2(a->hull.box, b->hull.box) > square(reach) ||
        convex_separation(convex_of(&a->hull), convex_of(&b->hull), reach).distance > reach)
      continue;
    const Arena mark = *arena;
    const double cost = piece_join(arena, hollows, a, b).error - a->error - b->error;
    arena_rewind(arena, mark);
    if (isfinite(cost)) PUSH(arena, *joins, (Join){first, second, cost});
  }
}

static const Join* cheapest_join(Pieces pieces, Joins joins) {
  const Join* best = NULL;
  for (int i = 0; i < joins.count; i++) {
    const Join* join = &joins.items[i];
    if (pieces.items[join->first].hull.face_count && pieces.items[join->second].hull.face_count &&
        (!best || join->cost < best->cost))
      best = join;
  }
  return best;
}

// False if too many pieces lie apart.
static bool join_all(Arena* arena, const Hollows* hollows, Pieces* pieces, int max_hulls) {
  const double reach = hollows->surface->spacing;
  Joins joins = {0};
  for (int p = 0; p < pieces->count; p++) offer_joins(arena, hollows, *pieces, p, reach, &joins);
  for (int left = pieces->count;; left--) {
    const Join* join = cheapest_join(*pieces, joins);
    if (!join || (join->cost > 0 && left <= max_hulls)) return left <= max_hulls;
    Piece *a = &pieces->items[join->first], *b = &pieces->items[join->second];
    const Piece joined = piece_join(arena, hollows, a, b);
    a->hull = b->hull = (Hull){0};
    PUSH(arena, *pieces, joined);
    offer_joins(arena, hollows, *pieces, pieces->count - 1, reach, &joins);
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
static double mean_distance(const Surface* surface, Hulls hulls) {
  enum { SAMPLES = 1000 };
  const int count = imin(SAMPLES, surface->sample_count);
  double sum = 0;
  for (int i = 0; i < count; i++) {
    SurfacePoint found;
    union_nearest(hulls.items, hulls.count, surface->samples[i], &(Facing){surface->normals[i], 0},
                  1, kMatchSigmas * kLooseTolerance * surface->units.detail, &found);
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
  const double cost = mean_distance(surface, fine) - mean_distance(surface, coarse);
  return hollows_filled(hollows, fine) < kOpenedShare * filled &&
                 cost < kOpeningCost * surface->units.detail
             ? fine
             : coarse;
}
