// The balance of one pile under each direction of gravity, as the force step (forces.h) solves it.
#ifndef ATREST_SOLVER_SEATING_LOAD_CASES_H_
#define ATREST_SOLVER_SEATING_LOAD_CASES_H_

#include "solver/contact/piles.h"
#include "solver/seating/balance.h"
#include "solver/seating/forces.h"

enum { TILTS = 4, INNER_EDGES = 6, OUTER_EDGES = 8 };

/// What a solve may change besides the forces.
typedef enum {
  WEIGHTS_FIXED,
  WEIGHTS_SHIFT,  ///< weight moves between the hulls of a body, whose mass stays
  WEIGHTS_SCALE,  ///< whole bodies get heavier or lighter, while friction is ample
} Weights;

/// One load case. Its groups are the sites, then the parts whose weight may change.
typedef struct {
  Vec3 down;
  bool is_smooth;  ///< round bodies touch as their smooth surfaces would, and have no heavy side
  Balance problem;
  double* amounts;
  Wrench* residuals;
} Case;

/// A hull, or under WEIGHTS_SCALE a whole body.
typedef struct {
  int body, hull;
  Vec3 center;
  double weight, prior_weight;  ///< N
} Part;

/// The work on one pile.
typedef struct {
  Scene* scene;
  Pairs pairs;
  Sites sites;
  ForceOptions options;
  const Vec3* edges;  ///< the pyramids' level unit vectors
  const Piles* piles;
  // Per body of the scene. Each pile writes only the entries of its own.
  const int* slots;
  MassProperties* masses;
  Roundness* rounds;
  double *weights, *residuals;  ///< the former in N

  const Pile* pile;
  Arena* arena;
  Weights mode;
  double* units;  ///< N, per slot; see body_force_unit
  LIST(Part) parts;
  // One per direction of gravity, and then a smooth one if any body is round.
  Case cases[TILTS + 1];
  int direction_count, case_count;
} Forces;

static inline Site* site_at(const Forces* f, int i) {
  return &f->sites.items[f->pile->sites.items[i]];
}

/// Weighs the bodies, solves all cases, and sets the bodies' burdens.
void load_cases_solve(Forces* f, Weights mode);

/// The largest of any case. Per slot, in its body's unit.
double* load_cases_residuals(const Forces* f);

/// Sets the sites' forces and loads, and the bodies' residuals.
void load_cases_read(const Forces* f);

#endif  // ATREST_SOLVER_SEATING_LOAD_CASES_H_
