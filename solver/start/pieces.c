#include "solver/start/pieces.h"

#include "core/groups.h"
#include "core/statistics.h"
#include "geometry/kdtree.h"
#include "solver/tuning.h"

enum { NEAREST = 8, BRIDGE_SAMPLES = 16 };

typedef struct {
  int count;
  Vec3 middle;
  Box box;
} Clump;

// Groups points that are about as near to one another as most are.
static int* link_points(Arena* arena, SeenPoints points) {
  Vec3* positions = NEW(arena, Vec3, points.count);
  double* spacings = NEW(arena, double, points.count);
  Neighbor(*found)[NEAREST] = arena_alloc(arena, (size_t)points.count, sizeof *found);
  for (int i = 0; i < points.count; i++) positions[i] = points.items[i].position;
  const KdTree tree = kdtree_build(arena, positions, points.count);
  const int near = imin(NEAREST, points.count);
  for (int i = 0; i < points.count; i++) {
    kdtree_nearest(&tree, (KdQuery){.point = positions[i], .reach = INFINITY}, near, found[i]);
    spacings[i] = sqrt(found[i][near - 1].distance2);
  }
  const double link = greater(2 * quantile(spacings, points.count, 0.5), kFarEscape);
  int* groups = groups_create(arena, points.count);
  for (int i = 0; i < points.count * near; i++) {
    if (found[i / near][i % near].distance2 < square(link))
      groups_join(groups, i / near, found[i / near][i % near].index);
  }
  return groups;
}

// Whether the way between two places is hidden, and much of it by something else. The way to a
// mask's bleed runs behind the object itself.
static bool is_bridged(const Sight* sight, int object, Vec3 from, Vec3 to) {
  int covered = 0;
  for (int k = 0; k < BRIDGE_SAMPLES; k++) {
    const Vec3 p = lerp(from, to, (k + 0.5) / BRIDGE_SAMPLES);
    if (sight_is_empty(sight, p, 2 * kDepthSlack)) return false;
    covered += !sight_is_behind(sight, p, object);
  }
  return covered >= kCoveredBridge * BRIDGE_SAMPLES;
}

// The larger a clump, the farther off it may be.
static bool is_near(const Clump* clump, const Clump* largest) {
  const double allowed =
      3 * sqrt((double)clump->count / largest->count) * box_diagonal(largest->box);
  return box_gap2(clump->box, largest->box) <= square(allowed);
}

SeenPoints main_pieces(Arena* arena, SeenPoints points, const Sight* sight, Plane support,
                       int object) {
  int* groups = link_points(arena, points);
  Clump *clumps = NEW(arena, Clump, points.count), *largest = clumps;
  for (int i = 0; i < points.count; i++) {
    const Vec3 p = points.items[i].position;
    Clump* clump = &clumps[group_of(groups, i)];
    clump->box = box_include(clump->count++ ? clump->box : box_empty(), p);
    clump->middle = lerp(clump->middle, p, 1.0 / clump->count);
    if (clump->count > largest->count) largest = clump;
  }
  bool* is_kept = NEW(arena, bool, points.count);
  for (int g = 0; g < points.count; g++) {
    const Clump* clump = &clumps[g];
    is_kept[g] =
        clump->count > kLeastPiece * largest->count &&
        (is_near(clump, largest) || (height_above(support, clump->middle) > kPlaneBand &&
                                     is_bridged(sight, object, clump->middle, largest->middle)));
  }
  SeenPoints kept = {NEW(arena, SeenPoint, points.count), 0};
  for (int i = 0; i < points.count; i++) {
    if (is_kept[group_of(groups, i)]) kept.items[kept.count++] = points.items[i];
  }
  return kept;
}
