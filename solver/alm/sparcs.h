// SPARCS: shapes, densities and forces move together, by an augmented Lagrangian. See
// docs/sparcs.md.
#ifndef ATREST_SOLVER_ALM_SPARCS_H_
#define ATREST_SOLVER_ALM_SPARCS_H_

#include "solver/scene.h"

typedef struct {
  double* residuals;  ///< per body, in its own weights
  int solves;
} Sparcs;

/// With `is_seated`, it starts from the narrow gaps that seating left; otherwise by shrinking.
bool sparcs_run(Arena* scratch, Scene* scene, bool is_seated, Sparcs* result, Error* error);

#endif  // ATREST_SOLVER_ALM_SPARCS_H_
