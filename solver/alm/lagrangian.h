// One subproblem of the augmented Lagrangian, with matches, pairs and vertex masses held fixed:
//
//   L = O + ρ·|C + λ/ρ|² + Σ Φpair
//
// C is each free body's wrench, in its own weights. Φpair holds the plane's balance and the cones
// in the same form, and a small cost on the forces themselves. Multipliers are stored as λ/ρ.
#ifndef ATREST_SOLVER_ALM_LAGRANGIAN_H_
#define ATREST_SOLVER_ALM_LAGRANGIAN_H_

#include "solver/alm/barrier.h"
#include "solver/alm/structured.h"
#include "solver/contact/pairs.h"
#include "solver/objective/motion.h"

typedef struct {
  Pair pair;
  int count;             ///< vertices of both hulls
  Vec3* start;           ///< where they are at the subproblem's start
  int* unknowns;         ///< theirs
  double unit;           ///< N: the smaller of its free bodies' units
  double torque_length;  ///< m; the torque on its plane is divided by this
  double mu;             ///< J
  double cone;           ///< the friction coefficient that may be used
  double plane_multipliers[4];
  double force_cost;         ///< of the square of a vertex's force, in `unit`
  double* cone_multipliers;  ///< per vertex
} Coupling;

typedef struct {
  Motion motion;
  int first_density;         ///< an unknown per hull, whose x is its density's relative change
  bool is_free, is_weighed;  ///< it must balance; its densities may move
  double* lumps;             ///< per vertex, its share of its hull's mass
  double unit;               ///< N; of its forces: see body_force_unit
  Vec3 center;               ///< torques are taken about it
  double multipliers[6];
} BodyUnknowns;

typedef struct {
  const Scene* scene;
  BodyUnknowns* bodies;  ///< per body
  Terms* terms;          ///< per body: O
  Coupling* couplings;
  int coupling_count;
  int shape_count;  ///< unknowns, without the friction
  double penalty;   ///< ρ

} Lagrangian;

typedef struct {
  Barrier barrier;
  Vec3* slips;  ///< per vertex; its friction is f⊥ × slip, so its cone is |slip| ≤ cone
  double wrenches[2][6], plane[4];
  double cost;
} PairState;

/// A point of the subproblem, and what lagrangian_evaluate finds there.
typedef struct {
  Vec3* x;
  PairState* pairs;
  double (*balance)[6];  ///< C, per body
  double value;
} Iterate;

/// Shares of a hull's vertices that sum to one and have their mean at `center`.
void lump_mass(const Vec3* vertices, int count, Vec3 center, double* lumps);

/// Minimises out the planes and works out L. False if any two hulls overlap.
bool lagrangian_evaluate(const Lagrangian* problem, Iterate* at);

/// The Gauss–Newton system of L/2 at an evaluated iterate, with Levenberg's `damping`.
Structured lagrangian_linearize(Arena* arena, const Lagrangian* problem, const Iterate* at,
                                double damping);

/// `from`, moved by a share `t` of a step in the unknowns of its system. Not yet evaluated.
Iterate iterate_step(Arena* arena, const Lagrangian* problem, const Iterate* from, const Vec3* step,
                     double t);

/// The largest of a body's wrench and of its pairs' plane and cone errors, in weights.
void lagrangian_residuals(const Lagrangian* problem, const Iterate* at, double* residuals);

/// λ += ρ·C, and the like for planes and cones; then the stored λ/ρ follow a new ρ.
void lagrangian_update(Lagrangian* problem, const Iterate* at, double next_penalty);

#endif  // ATREST_SOLVER_ALM_LAGRANGIAN_H_
