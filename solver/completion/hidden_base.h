// The last resort for a guessed shape that cannot stand: more of it must be hidden underneath.
#ifndef ATREST_SOLVER_COMPLETION_HIDDEN_BASE_H_
#define ATREST_SOLVER_COMPLETION_HIDDEN_BASE_H_

#include "solver/scene.h"

/// Adds a hull that reaches down from body `b` to what is beneath it, through hidden space only.
/// False if there is no such way down.
bool add_hidden_base(Arena* arena, Arena* scratch, Scene* scene, int b);

#endif  // ATREST_SOLVER_COMPLETION_HIDDEN_BASE_H_
