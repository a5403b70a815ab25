// Freeing the bodies that were frozen as an earlier estimate had them, if the scene needs it.
#ifndef ATREST_SOLVER_THAW_H_
#define ATREST_SOLVER_THAW_H_

#include "solver/seating/seating.h"

/// Before seating: those that another body reaches well into. It would alone have to give way,
/// although their hidden sides are no surer than its own.
void thaw_overlapped(Arena* scratch, Scene* scene);

/// After seating: those that overlap or cannot stand, and those that touch a body that cannot.
/// Returns whether there is any.
bool thaw_unseated(Scene* scene, const Seating* seating);

#endif  // ATREST_SOLVER_THAW_H_
