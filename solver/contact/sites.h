// Sites: the points of a pair at which its hulls could touch. Seen along the pair's normal, they
// are the corners of the gap between the hulls: a vertex over a face, or two edges that cross.
#ifndef ATREST_SOLVER_CONTACT_SITES_H_
#define ATREST_SOLVER_CONTACT_SITES_H_

#include "solver/contact/pairs.h"

typedef struct {
  int pair;
  Anchor anchor[2];  ///< on each hull
  Vec3 point[2];
  Vec3 normal;  ///< from the first hull to the second
  double gap;
  bool is_exposed;  ///< a camera saw the gap open
  double load;      ///< the force step's result: the largest normal force, in the smaller force
                    ///< unit of its two bodies, which is a body's weight unless it carries far more
  double force;     ///< and the mean normal force, in N
} Site;

typedef LIST(Site) Sites;

/// The outermost and the nearest sites of each pair, within the larger of its bodies' `reach`.
Sites sites_find(Arena* arena, const Scene* scene, Pairs pairs, const double* reach);

#endif  // ATREST_SOLVER_CONTACT_SITES_H_
