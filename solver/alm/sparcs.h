// SPARCS: shapes, densities and forces move together, by an augmented Lagrangian. See
// docs/sparcs.md.
#ifndef ATREST_SOLVER_ALM_SPARCS_H_
#define ATREST_SOLVER_ALM_SPARCS_H_

#include "solver/scene.h"

/// How far a body has come.
typedef enum {
  SPARCS_FRESH,     ///< it starts from wide gaps
  SPARCS_SEATED,    ///< it keeps the narrow gaps that seating left
  SPARCS_BALANCED,  ///< an earlier run finished it, so it changes only if a near body does
} SparcsStart;

typedef struct {
  SparcsStart* starts;  ///< per body
  double* residuals;    ///< per body, in its own weights
  int solves;           ///< in each round, those of the island that needs the most
} Sparcs;

Sparcs sparcs_create(Arena* arena, int body_count);

/// Balances the bodies from their `starts`, and updates the rest of `sparcs`.
bool sparcs_run(Arena* scratch, Scene* scene, Sparcs* sparcs, Error* error);

#endif  // ATREST_SOLVER_ALM_SPARCS_H_
