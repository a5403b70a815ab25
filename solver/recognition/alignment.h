// Improving a rough pose of a known mesh.
#ifndef ATREST_SOLVER_RECOGNITION_ALIGNMENT_H_
#define ATREST_SOLVER_RECOGNITION_ALIGNMENT_H_

#include "solver/recognition/hypotheses.h"

/// Rigid point-to-plane ICP on `scrutiny.points` points, whose loss narrows from `scrutiny.blur` to
/// the noise. It also pushes `scrutiny.samples` samples out of empty space and the scenery.
Affine align(const Pairing* pairing, Affine pose, Scrutiny scrutiny, int steps);

/// Turns the mesh about its axes and slides it along them for as long as that lowers the cost. This
/// finds what only colours and outlines tell, such as the turn of a can. The cost of `start` must
/// be that under `scrutiny`.
Hypothesis explore(const Pairing* pairing, Hypothesis start, Scrutiny scrutiny);

#endif  // ATREST_SOLVER_RECOGNITION_ALIGNMENT_H_
