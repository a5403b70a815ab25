// SPARCS: shapes, densities and forces move together, by an augmented Lagrangian. See
// docs/sparcs.md.
#ifndef ATREST_SOLVER_ALM_SPARCS_H_
#define ATREST_SOLVER_ALM_SPARCS_H_

#include "solver/scene.h"

typedef struct {
  double* residuals;  ///< per body, in its own weights
  int solves;
} Sparcs;

/// Bodies that are seated keep their narrow gaps; the others start from wide ones.
bool sparcs_run(Arena* scratch, Scene* scene, const bool* is_seated, Sparcs* result, Error* error);

#endif  // ATREST_SOLVER_ALM_SPARCS_H_
