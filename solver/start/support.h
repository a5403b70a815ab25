// The support, and the model's frame that follows from it and from gravity.
#ifndef ATREST_SOLVER_START_SUPPORT_H_
#define ATREST_SOLVER_START_SUPPORT_H_

#include "core/arena.h"
#include "core/error.h"
#include "scene/observation.h"

typedef struct {
  Affine world_to_model;
  double gravity;
  Plane plane;    ///< in the model's frame
  Vec3* outline;  ///< background points that lie on the support, in the model's frame
  int outline_count;
} Support;

/// Takes the given support, or finds it in the background beside the objects.
bool support_find(Arena* arena, Arena* scratch, const Observation* observation, Support* support,
                  Error* error);

/// The smallest rectangle on the support that holds its outline, and `points` with room to spare.
void support_rectangle(const Support* support, const Vec3* points, int count, Affine* pose,
                       double half_size[2]);

#endif  // ATREST_SOLVER_START_SUPPORT_H_
