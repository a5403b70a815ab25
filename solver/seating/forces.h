// The force step: which sites carry load. A site's gap is the cost of using it.
#ifndef ATREST_SOLVER_SEATING_FORCES_H_
#define ATREST_SOLVER_SEATING_FORCES_H_

#include "solver/contact/sites.h"

typedef struct {
  double tilt;         ///< radians; above 0, the scene is solved under gravity tilted four ways
  double regularizer;  ///< mm; the higher, the more evenly load is shared among sites
  /// mm; above 0, sites that had little `load` cost this much more, so that few remain.
  double sparsity;
  bool is_soft;          ///< a residual costs little, so that only cheap sites are used to lower it
  bool adds_load;        ///< each site keeps its `load` if that is larger
  bool moves_densities;  ///< from their present values, as far as balance needs
} ForceOptions;

/// Sets each site's `load` and `force`, and writes each body's largest residual, in its
/// body_force_unit.
void force_step(Arena* scratch, Scene* scene, Pairs pairs, Sites sites, ForceOptions options,
                double* residuals);

#endif  // ATREST_SOLVER_SEATING_FORCES_H_
