// The competition between the forms that an object without a mesh may have.
#ifndef ATREST_SOLVER_COMPLETION_CHOICE_H_
#define ATREST_SOLVER_COMPLETION_CHOICE_H_

#include "solver/completion/guess.h"
#include "solver/scene.h"

/// The form of least cost for the points of body `b`, in a block that just holds them.
Guess guess_form(Arena* scratch, const Scene* scene, int b);

/// Whether its form says little of the object's hidden side. That is so for a free form, and for a
/// solid of revolution that fits poorly or that lies on its side, as the barrel of a drill would.
bool guess_is_loose(const Guess* guess);

#endif  // ATREST_SOLVER_COMPLETION_CHOICE_H_
