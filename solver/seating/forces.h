// The force step: finds the contact forces that hold the scene, and so which sites carry load.
//
// A force at a site costs more the wider the site's gap is, since the shape step will have to close
// that gap. This file sets up the costs and the friction pyramids; balance.c solves the problem.
#ifndef ATREST_SOLVER_SEATING_FORCES_H_
#define ATREST_SOLVER_SEATING_FORCES_H_

#include "solver/contact/roundness.h"
#include "solver/contact/sites.h"

typedef struct {
  double tilt;         ///< radians; above 0, the scene is solved under gravity tilted four ways
  double regularizer;  ///< the higher, the more evenly load is shared among sites
  /// Above 0, sites that had little `load` cost up to this much more, so that few remain.
  double sparsity;
  bool is_soft;    ///< a residual costs little, so that only cheap sites are used to lower it
  bool adds_load;  ///< each site keeps its `load` if that is larger
  /// From their present values, as far as balance needs. A body's total mass changes only to keep
  /// another from tipping, and never for want of friction.
  bool moves_densities;
  bool has_ample_friction;           ///< bodies may tip, but do not slip on what they lie on
  const Roundness* rounds;           ///< per body; NULL if none is round
  const bool* avoids_wall_friction;  ///< per body: its steep contacts have none; may be NULL
  /// Per body, or NULL for all. A pile with none of these keeps its loads and its residuals.
  const bool* wanted;
} ForceOptions;

/// Sets each site's `load` and `force`, and writes each body's largest residual, in its
/// body_force_unit.
void force_step(Arena* scratch, Scene* scene, Pairs pairs, Sites sites, ForceOptions options,
                double* residuals);

#endif  // ATREST_SOLVER_SEATING_FORCES_H_
