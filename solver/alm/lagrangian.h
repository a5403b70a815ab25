// The augmented Lagrangian of one island, with matches, pairs and vertex masses held fixed:
//
//   L = O + Σ Φpair + ρ·|C + λ/ρ|²
//
// C is the wrench on each free body and on each plane, in weights. Φpair is the cost of a pair's
// forces (coupling.h).
//
// The Gauss–Newton matrix A + ρ·JᵀJ, with J = ∇C, is dense among all that a body touches. So it is
// never formed. With the multipliers ν = ρ·(C + J·step) + λ as further unknowns, the step solves
//
//   [A  Jᵀ  ] [step]     [gradient]
//   [J  −1/ρ] [ν   ] = − [C + λ/ρ ]
//
// which is as sparse as the contacts are.
#ifndef ATREST_SOLVER_ALM_LAGRANGIAN_H_
#define ATREST_SOLVER_ALM_LAGRANGIAN_H_

#include "solver/alm/pair_system.h"

typedef struct {
  const Scene* scene;
  BodyUnknowns* bodies;
  Coupling* couplings;
  int body_count, coupling_count;
  int size;           ///< tiles: those of the bodies, and then one for each plane that can move
  bool* is_row;       ///< per tile: it is a part of C
  Quad* multipliers;  ///< per tile: λ/ρ
  double penalty;     ///< ρ
} Lagrangian;

/// A point of the subproblem, and what lagrangian_evaluate finds there.
typedef struct {
  Quad* x;
  PairState* pairs;
  Quad* values;  ///< per tile: C in a row, and otherwise half the gradient of O
  double cost;   ///< O + Σ Φpair, less a constant; infinite if two hulls overlap
} Iterate;

/// One with the same sizes and values.
Iterate iterate_copy(Arena* arena, const Lagrangian* problem, const Iterate* from);

/// Minimises out the planes, and works out the costs and C.
void lagrangian_evaluate(const Lagrangian* problem, Iterate* at);

/// L at an evaluated iterate.
double lagrangian_value(const Lagrangian* problem, const Iterate* at);

/// Per body, the largest length of its own part of `rows` and of its planes' parts.
void lagrangian_row_sizes(const Lagrangian* problem, const Quad* rows, double* sizes);

typedef struct {
  TileEntries* parts;  ///< their sum is the matrix
  int part_count;
  Quad* x;             ///< the right side, and once it is solved the step and ν
  TileFactor* factor;  ///< once it is solved
  PairSystem* pairs;   ///< empty for a pair that carries no load
  const double*
      widenings;  ///< NULL, or per pair the share by which its clamp changes with the step
} Step;

/// The system at an evaluated iterate, with Levenberg's `dampings` per body. Without `widenings`
/// its step lowers L. With them it only keeps the rows and the loads while the clamps change.
Step lagrangian_linearize(Arena* arena, const Lagrangian* problem, const Iterate* at,
                          const double* dampings, const double* widenings);

/// False if the numbers broke down.
bool step_solve(Arena* arena, const Lagrangian* problem, Step* step);

/// Sets `to` to `from`, moved by a share `t` of a solved step, and evaluates it.
void iterate_advance(const Lagrangian* problem, const Iterate* from, const Step* step, double t,
                     Iterate* to);

#endif  // ATREST_SOLVER_ALM_LAGRANGIAN_H_
