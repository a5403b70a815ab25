// The comparison of one object with the shape of another, its model.
#ifndef ATREST_SOLVER_ALIKE_PAIRING_H_
#define ATREST_SOLVER_ALIKE_PAIRING_H_

#include "solver/alike/look.h"

typedef struct {
  Affine pose;          ///< rigid; lays the model, from where it stands, over the object
  Departure objection;  ///< what the views have against their being alike
} Pairing;

/// `looks` is per object.
Pairing pair_with(Arena* scratch, const Scene* scene, const Look* looks, int b, int model);

#endif  // ATREST_SOLVER_ALIKE_PAIRING_H_
