// The outlines of the objects in the images. Points are trimmed and smoothed at the rim of a mask,
// so they alone would leave every shape a little small.
#ifndef ATREST_SOLVER_OBJECTIVE_OUTLINE_H_
#define ATREST_SOLVER_OBJECTIVE_OUTLINE_H_

#include "solver/objective/visibility.h"

/// Per object, a sample of the points on its outline. Its shape should touch their camera rays.
/// Their normals point out of the outline.
/// A point whose pixel has no depth has a zero normal, and the position of its camera.
SeenPoints* outlines_find(Arena* arena, const Observation* observation,
                          const Visibility* visibility);

#endif  // ATREST_SOLVER_OBJECTIVE_OUTLINE_H_
