// The axes about which an object's points are nearly symmetric.
#ifndef ATREST_SOLVER_COMPLETION_AXIS_H_
#define ATREST_SOLVER_COMPLETION_AXIS_H_

#include "solver/completion/guess.h"

enum { AXIS_STARTS = 5 };

/// Writes frames whose z axes are local optima, from several starts, and returns how many. There
/// may be at most GUESS_POINTS points.
int find_axes(Arena* scratch, SeenPoints points, Affine frames[AXIS_STARTS]);

/// How much the points keep to one side of an axis, from 0 to 1.
double one_sidedness(SeenPoints points, Vec3 origin, Vec3 axis);

#endif  // ATREST_SOLVER_COMPLETION_AXIS_H_
