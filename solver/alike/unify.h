// The members of each group, as the Estimate shows them.
#ifndef ATREST_SOLVER_ALIKE_UNIFY_H_
#define ATREST_SOLVER_ALIKE_UNIFY_H_

#include "solver/scene.h"

/// Names each object's group, gives its members the very same hulls in their own frames, and lifts
/// the doubts about one member that another resolves. `bodies` are the scene's, already reviewed.
void unify_members(Arena* arena, const Scene* scene, EstimatedBody* bodies);

#endif  // ATREST_SOLVER_ALIKE_UNIFY_H_
