// One shape from the evidence of several objects. Each object's points, outline and cameras are
// moved to where the first one stands, so that they become several views of one body.
#ifndef ATREST_SOLVER_ALIKE_POOLING_H_
#define ATREST_SOLVER_ALIKE_POOLING_H_

#include "solver/alike/members.h"

typedef struct {
  int body;
  Affine pose;  ///< rigid; lays the shape over that object
} Witness;

/// Fits the hulls of the first witness, whose pose is the identity, to all of them, and improves
/// their poses. NULL if the numbers broke down.
SharedShape* pool_shape(Arena* arena, Arena* scratch, const Scene* scene, Witness* witnesses,
                        int count, const char* name);

#endif  // ATREST_SOLVER_ALIKE_POOLING_H_
