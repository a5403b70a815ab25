// One pair of hulls in a subproblem: its forces, and what they cost.
//
// A vertex with the load a feels f⊥ from the barrier, and the friction f⊥ × slip. It costs
//
//   force_cost·a²  −  kSlipCost·a·cone²·log(1 − |slip|² / cone²)
//
// The first part spreads the load, and the second keeps friction small and inside its cone.
#ifndef ATREST_SOLVER_ALM_COUPLING_H_
#define ATREST_SOLVER_ALM_COUPLING_H_

#include "solver/alm/barrier.h"
#include "solver/alm/tuning.h"
#include "solver/alm/unknowns.h"
#include "solver/contact/pairs.h"
#include "solver/tuning.h"

/// A pair's rows, in tiles: the force and the torque on each body, and then the plane's balance,
/// which is the sum of all forces and their torque about the normal.
enum { PAIR_ROW_TILES = 5, TILE_PLANE = 4 };

typedef struct {
  Pair pair;
  const BodyUnknowns* sides[2];  ///< NULL for a frozen body
  int count, below;              ///< vertices of both hulls, and of the first
  int first_vertex[2];           ///< of each hull, in its body
  const Vec3* start[2];          ///< where each hull's vertices are at the subproblem's start
  int tile;                      ///< of its plane's multipliers in the system
  double unit;                   ///< N: the smaller of its free bodies' units
  double torque_length;          ///< m; the torque on its plane is divided by this
  double cone;                   ///< the friction coefficient that may be used
  double force_cost;
  double usual_clamp;  ///< m; its barrier's first, unless that was widened
} Coupling;

typedef struct {
  Barrier barrier;
  Vec3* slips;                ///< per vertex
  Quad rows[PAIR_ROW_TILES];  ///< what the pair adds to each, in weights
  double cost;                ///< infinite if the hulls overlap
  bool is_felt;               ///< the barrier acts on some vertex
} PairState;

/// Moves the vertices by `x`, minimises out the plane, and sets the rest of `state`.
void coupling_evaluate(const Coupling* c, const Quad* x, PairState* state);

/// μ, in the pair's unit. It falls with the clamp, so that a load keeps its share of that. Above
/// the usual clamp it grows only with the root, or a widened barrier would throw near vertices off.
double coupling_mu(const Coupling* c, const Barrier* barrier);

/// A vertex takes part in its body's six rows, and in its plane's four.
enum { VERTEX_ROWS = 10 };

/// The place of such a row among the numbers of the pair's rows.
static inline int row_place(int side, int r) {
  return r < 6 ? 8 * side + r + r / 3 : 4 * TILE_PLANE + r - 6;
}

static inline bool has_row(const Coupling* c, int side, int r) {
  return r < 6 ? c->sides[side] && c->sides[side]->is_free : !c->pair.is_fixed;
}

/// One row, as a linear function of a force at a point. Its value is force·along, and its gradient
/// with respect to the point is force × turning.
typedef struct {
  Vec3 along, turning;
} WrenchRow;

/// Normal forces cancel by themselves, so the plane's rows are the friction's balance.
static inline WrenchRow wrench_row(const Coupling* c, const Barrier* barrier, int k, int r) {
  const BodyUnknowns* own = c->sides[k >= c->below];
  if (r < 3) return (WrenchRow){scale(unit_axis(r), 1 / own->unit), {0, 0, 0}};
  if (r >= 6 && r < 9) return (WrenchRow){scale(unit_axis(r - 6), 1 / c->unit), {0, 0, 0}};
  const Vec3 axis =
      r < 6 ? scale(unit_axis(r - 3), 1 / (own->unit * kTorqueLength * own->body->radius))
            : scale(barrier->plane.normal, 1 / (c->unit * c->torque_length));
  return (WrenchRow){cross(axis, sub(barrier->points[k], r < 6 ? own->center : barrier->origin)),
                     axis};
}

/// 1 for no slip, and 0 at the cone.
static inline double cone_room(const Coupling* c, Vec3 slip) {
  return c->cone > 0 ? 1 - norm2(slip) / square(c->cone) : 1;
}

/// Per unit of load.
static inline double slip_cost(const Coupling* c, Vec3 slip) {
  return -kSlipCost * square(c->cone) * log(cone_room(c, slip));
}

static inline Vec3 force_direction(const PairState* state, int k) {
  const Vec3 normal = state->barrier.plane.normal;
  return add(normal, cross(normal, state->slips[k]));
}

static inline int coupling_vertex(const Coupling* c, int k) {
  return k < c->below ? c->first_vertex[0] + k : c->first_vertex[1] + k - c->below;
}

#endif  // ATREST_SOLVER_ALM_COUPLING_H_
