// One call of seating, and the steps that all of its parts take.
#ifndef ATREST_SOLVER_SEATING_RUN_H_
#define ATREST_SOLVER_SEATING_RUN_H_

#include "solver/seating/forces.h"
#include "solver/seating/seating.h"

typedef struct {
  Arena* scratch;
  Scene* scene;
  Seating* seating;
  double tilt;
  Units units;
  Error* error;
  bool* is_involved;  ///< as in the Focus; NULL for all bodies
} Run;

static inline bool is_involved(const Run* run, int b) {
  return !run->is_involved || run->is_involved[b];
}

/// Per body.
double* same_reach(const Run* run, double reach);

/// Finds the pairs anew, and drops the sites.
void update_pairs(const Run* run, const double* reach);

/// Weighs each body that may move.
void weigh_all(const Run* run);

/// A force step. Returns the largest residual of any involved body that can be supported at all.
double find_forces(const Run* run, ForceOptions options);

/// As find_forces, but only for the piles in which a body has at least the given residual.
double mend_forces(const Run* run, ForceOptions options, double residual);

/// Finds the closed sites, and how well they alone hold the scene under every tilt.
void test_closed_sites(const Run* run, bool moves_densities);

/// Keeps few sites, since each becomes a geom, and finds their forces under upright gravity.
void sparsify_sites(const Run* run);

#endif  // ATREST_SOLVER_SEATING_RUN_H_
