// What SPARCS keeps from one subproblem to the next, and the pairs and islands that it works on.
#ifndef ATREST_SOLVER_ALM_MEMORY_H_
#define ATREST_SOLVER_ALM_MEMORY_H_

#include "solver/alm/tiles.h"
#include "solver/contact/pairs.h"

typedef struct {
  double clamp;  ///< m; a new pair takes the wider of its bodies'
  double range;  ///< m; the limit on a vertex's move, so that no omitted pair can collide
  double damping;
  Quad multipliers[2];  ///< λ of its force and its torque
  double* match_costs;  ///< per match, once `is_matched`
  bool is_matched;
  double residual;  ///< the largest of its wrench and of its planes', in weights
  bool is_lost;     ///< it makes no progress toward balance, so nothing waits for it
} BodyMemory;

typedef struct {
  Pair pair;
  double clamp;      ///< m; about half the widest gap that it feels
  Quad multipliers;  ///< λ of its plane
  Vec3* slips;       ///< per vertex of both hulls
} PairMemory;

typedef struct {
  Scene* scene;
  BodyMemory* bodies;
  LIST(PairMemory) pairs;  ///< in the order of pair_compare
} AlmMemory;

/// Movable bodies that are near one another, in ascending order, and all their pairs.
typedef struct {
  LIST(int) bodies;
  LIST(PairMemory*) pairs;
} AlmIsland;

typedef LIST(AlmIsland) AlmIslands;

/// It has no pairs yet, and each movable body has this `clamp` and the first range.
AlmMemory alm_memory_create(Arena* arena, Scene* scene, double clamp);

/// Finds the pairs that feel their barrier, or could collide within their bodies' ranges. They keep
/// what they had, which is copied to `arena`.
void alm_update_pairs(Arena* arena, AlmMemory* memory);

/// A clamped barrier gives no pull toward what lies beyond it. So this widens the clamps of those
/// pairs without which a marked body could not stand. It replaces the pairs, as alm_update_pairs.
void alm_widen_clamps(Arena* arena, AlmMemory* memory, const bool* is_marked);

/// Those with the most pairs come first.
AlmIslands alm_islands(Arena* arena, const AlmMemory* memory);

#endif  // ATREST_SOLVER_ALM_MEMORY_H_
