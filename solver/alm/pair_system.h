// A pair's part of the Gauss–Newton system. Its plane follows its vertices, and each vertex's
// friction touches only the pair's rows, so both are eliminated here.
#ifndef ATREST_SOLVER_ALM_PAIR_SYSTEM_H_
#define ATREST_SOLVER_ALM_PAIR_SYSTEM_H_

#include "solver/alm/coupling.h"

/// A vertex that feels the barrier. Its slip changes by rest − Σ ν[r]·slopes[r], for the
/// multipliers ν of its body's six rows and its plane's four.
typedef struct {
  int vertex;
  Vec3 rest, slopes[VERTEX_ROWS];
} SlipChange;

typedef struct {
  TileEntries entries;
  int *places, count;  ///< the tiles to which `values` belong, or −1
  Quad* values;        ///< half the gradient of its cost, and what its rows gain with no move
  SlipChange* slips;
  int slip_count;
} PairSystem;

/// With a `widening`, the share by which the clamp is about to change, the right side is only what
/// that change does. Without one, it is the gradient. `damping` restrains changes of gaps and
/// slips.
PairSystem pair_system_create(Arena* arena, Arena* scratch, const Coupling* c,
                              const PairState* state, const double* widening, double damping);

/// Changes the slips by a share `t` of what follows from the system's `solution`. None leaves its
/// cone.
void pair_system_slip(const Coupling* c, const PairSystem* system, const Quad* solution, double t,
                      Vec3* slips);

#endif  // ATREST_SOLVER_ALM_PAIR_SYSTEM_H_
