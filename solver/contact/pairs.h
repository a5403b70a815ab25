// Pairs of near hulls from different bodies, each with a plane that should part them.
#ifndef ATREST_SOLVER_CONTACT_PAIRS_H_
#define ATREST_SOLVER_CONTACT_PAIRS_H_

#include "core/arena.h"
#include "solver/scene.h"

typedef struct {
  int body[2];  ///< the first is scenery, or else has the lower index
  int hull[2];
  Plane plane;  ///< the first hull belongs below it, the second above
  Vec3 origin;  ///< on the plane, where the hulls come nearest
  double gap;   ///< along the plane's normal; negative if they overlap
  /// The first hull is frozen, and all of the second lies over one of its faces. That face is then
  /// the separating plane, and only the second body takes part in the step.
  bool is_fixed;
} Pair;

typedef LIST(Pair) Pairs;

/// All pairs whose gap is within the larger of their bodies' `reach`, sorted by bodies and hulls.
/// A pair that overlaps keeps its `earlier` plane if that still separates it well.
Pairs pairs_find(Arena* arena, const Scene* scene, const double* reach, Pairs earlier);

/// The same, but only among the objects that are `involved`, and the scenery. An object that comes
/// within reach of those, by its box, joins them.
Pairs pairs_find_around(Arena* arena, const Scene* scene, const double* reach, Pairs earlier,
                        bool* involved);

/// Per body: the objects that are `marked`, and those that share a pair with one. With `is_wide`,
/// also all that a chain of pairs between objects leads to.
bool* pairs_spread(Arena* arena, const Scene* scene, Pairs pairs, const bool* marked, bool is_wide);

/// Their order, for qsort and bsearch.
int pair_compare(const void* a, const void* b);

/// The wider of its two bodies' margins.
Margin pair_margin(const Scene* scene, const Pair* pair);

/// The coefficient to rely on: the larger of the two, as in MuJoCo, less the pair's margin.
double pair_friction(const Scene* scene, const Pair* pair);

static inline bool pair_can_move(const Scene* scene, const Pair* pair) {
  return is_movable(scene, pair->body[0]) || is_movable(scene, pair->body[1]);
}

static inline const Hull* pair_hull(const Scene* scene, const Pair* pair, int side) {
  return &scene->bodies[pair->body[side]].hulls[pair->hull[side]];
}

#endif  // ATREST_SOLVER_CONTACT_PAIRS_H_
