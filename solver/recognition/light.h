// The light of a scene, as the objects that were matched show it.
#ifndef ATREST_SOLVER_RECOGNITION_LIGHT_H_
#define ATREST_SOLVER_RECOGNITION_LIGHT_H_

#include "solver/recognition/cost.h"

typedef struct {
  Pairing pairing;
  Affine pose;
} Witness;

/// Sets `light` and returns true if the witnesses agree on one that is far from white light of the
/// usual strength, or if their colours differ more than usual from those of their meshes.
bool light_estimate(Arena* scratch, const Witness* witnesses, int count, Light* light);

#endif  // ATREST_SOLVER_RECOGNITION_LIGHT_H_
