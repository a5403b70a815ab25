// The objective O of one body: the sum of
//
//   I    the distances of its vertices from their places in the prior, under its affine map,
//   II   the distances of the observed points and of the outline's rays from its surface,
//   III  the distances of the prior's samples from its surface,
//
// and the depth of its vertices and edges in space that a camera saw empty. As in ICP, points are
// matched to the present shape, so that O is quadratic in the next step.
#ifndef ATREST_SOLVER_OBJECTIVE_OBJECTIVE_H_
#define ATREST_SOLVER_OBJECTIVE_OBJECTIVE_H_

#include "solver/objective/motion.h"
#include "solver/objective/visibility.h"

/// Adds the terms of O. Above 1, `coarseness` widens the loss and holds the vertices closer to the
/// prior, so that whole parts move.
void objective_terms(Arena* arena, Motion motion, const Visibility* visibility, double coarseness,
                     Terms* terms);

/// The same in far fewer rows: a body with few vertices matches only a sample of its points, and
/// the rows on each face are pooled. Their cost lacks a constant, and they name no match.
void objective_pooled_terms(Arena* arena, Motion motion, const Visibility* visibility,
                            double coarseness, Terms* terms);

/// Every row's `match` is below this.
static inline int objective_matches(const Body* body) {
  return 1 + body->points.count + body->prior_count;
}

/// Minimises O alone, for one body. False if the numbers broke down.
bool objective_minimize(Arena* scratch, Body* body, const Visibility* visibility);

#endif  // ATREST_SOLVER_OBJECTIVE_OBJECTIVE_H_
