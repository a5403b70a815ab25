// One body's unknowns in a subproblem, and the terms that involve no other body.
//
// The affine map carries every vertex. One that is near a separating plane, or linked to such a
// one, may also move along that plane's normal, since only that changes a gap.
#ifndef ATREST_SOLVER_ALM_UNKNOWNS_H_
#define ATREST_SOLVER_ALM_UNKNOWNS_H_

#include "solver/alm/tiles.h"
#include "solver/objective/motion.h"
#include "solver/scene.h"

/// A body's tiles. Each of the map's gives one coordinate of a move, from (1, rest). The next two
/// are the multipliers of its balance. The changes of its hulls' log densities follow, and
/// then the moves of its vertices.
enum { TILE_MAP = 0, TILE_FORCE = 3, TILE_TORQUE = 4, TILE_DENSITIES = 5 };

/// The directions in which a vertex may leave its mapped place. They are orthonormal.
typedef struct {
  int count;
  int first;  ///< the first one's unknown, among those of the body
  Vec3 directions[3];
} Freedom;

typedef struct {
  const Body* body;
  Freedom* freedoms;  ///< per vertex
  int first, size;    ///< in tiles of the system
  bool is_free;       ///< it must balance
  double unit;        ///< N; of its forces: see body_force_unit
  Vec3 center;        ///< torques are taken about it

  Motion motion;
  Terms terms;  ///< O
  /// Half the Hessian of O and, in the rows of the balance, the slopes of gravity's wrench.
  TileEntries entries;
  Quad* values;  ///< half the gradient of O and that wrench, where the unknowns are zero
} BodyUnknowns;

/// Lets a vertex move along the unit vector `direction`, unless it nearly can.
void freedom_allow(Freedom* freedom, Vec3 direction);

/// Extends the freedoms to linked vertices, and numbers the unknowns from tile `first` on.
void unknowns_number(Arena* arena, BodyUnknowns* own, int first);

/// Sets `motion` and `terms`. Matches that cost more than in `match_costs` are dropped, unless that
/// is NULL.
void unknowns_match(Arena* arena, Arena* scratch, const Scene* scene, const double* match_costs,
                    BodyUnknowns* own);

/// Sets `entries` and `values`, from gravity and any terms.
void unknowns_build(Arena* arena, Arena* scratch, const Scene* scene, BodyUnknowns* own);

/// How far `x`, the unknowns of the whole system, move a vertex.
Vec3 unknowns_move(const BodyUnknowns* own, const Quad* x, int vertex);

/// Moves the body, and notes what its matches then cost. False if a hull has no volume left.
bool unknowns_apply(Arena* scratch, const BodyUnknowns* own, const Quad* x, Body* body,
                    double* match_costs);

/// Shares of a hull's vertices that sum to one and have their mean at `center`.
void lump_mass(const Vec3* vertices, int count, Vec3 center, double* lumps);

/// Adds the slopes of along·move to a row, for the vertex with this `rest` and `freedom`. The map's
/// tiles begin at `map`, and the vertex's own unknowns at `moves`.
static inline void add_move_slopes(Vec3 rest, const Freedom* freedom, Vec3 along, Quad* map,
                                   double* moves) {
  const Quad shares = {1, rest.x, rest.y, rest.z};
  map[0] += along.x * shares;
  map[1] += along.y * shares;
  map[2] += along.z * shares;
  for (int i = 0; i < freedom->count; i++) moves[i] += dot(along, freedom->directions[i]);
}

#endif  // ATREST_SOLVER_ALM_UNKNOWNS_H_
