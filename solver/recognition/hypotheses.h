// Rough poses of a mesh, from pairs of its samples that look like pairs of the seen points.
#ifndef ATREST_SOLVER_RECOGNITION_HYPOTHESES_H_
#define ATREST_SOLVER_RECOGNITION_HYPOTHESES_H_

#include "solver/recognition/cost.h"

typedef struct {
  Affine pose;
  double cost;
} Hypothesis;

/// Tries `pairs` pairs of points, each with up to `anchors` samples under its first point. Writes
/// the `most` cheapest poses, the best first, and returns how many.
int hypothesize(Arena* scratch, const Pairing* pairing, int pairs, int anchors, int most,
                Hypothesis* best);

/// Adds to a list that is sorted by cost and keeps `most` at most. Returns its new count.
int keep_cheapest(Hypothesis* best, int count, int most, Hypothesis added);

#endif  // ATREST_SOLVER_RECOGNITION_HYPOTHESES_H_
