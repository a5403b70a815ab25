// Which clumps of a mask's points are the object, where no mesh can tell.
#ifndef ATREST_SOLVER_START_PIECES_H_
#define ATREST_SOLVER_START_PIECES_H_

#include "solver/objective/sight.h"

/// Returns the points without the clumps that are a mask's bleed onto what lies behind. The pieces
/// of an object that something cuts apart all stay. `object` is its label in the views.
SeenPoints main_pieces(Arena* arena, SeenPoints points, const Sight* sight, Plane support,
                       int object);

#endif  // ATREST_SOLVER_START_PIECES_H_
