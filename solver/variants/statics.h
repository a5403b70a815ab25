// Whether an Estimate's own contacts hold it. It takes a small part of the time of a test in
// MuJoCo.
#ifndef ATREST_SOLVER_VARIANTS_STATICS_H_
#define ATREST_SOLVER_VARIANTS_STATICS_H_

#include "scene/estimate.h"

/// Per object, in `arena`: the most that its contacts leave unbalanced under gravity tilted four
/// ways, in its own weights or in a share of a far larger burden. Only `cone_share` of each
/// friction cone is used.
double* statics_residuals(Arena* arena, const Estimate* estimate, double cone_share, double tilt);

#endif  // ATREST_SOLVER_VARIANTS_STATICS_H_
