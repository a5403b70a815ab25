// How a finished body compares with what the cameras saw.
#ifndef ATREST_SOLVER_REVIEW_EVIDENCE_H_
#define ATREST_SOLVER_REVIEW_EVIDENCE_H_

#include "core/hash.h"
#include "solver/scene.h"

typedef struct {
  double fit;                ///< m; body_fit of the points that it was fitted to
  double full_fit;           ///< m; the same with those that were dropped as errors of the mask
  double missed_points;      ///< the share of all its points that lie well off its surface
  double missed_silhouette;  ///< the share of its mask's lines of sight that pass well beside it
  double unread_share;  ///< the share of its mask that has no depth, or the depth of the scenery
  double stray_share;   ///< of its outer surface, the share that lies well in empty space
  double seen_share;    ///< of its outer surface
  /// m; the mean over its surface of the hidden, unoccupied space outside it. A guessed shape could
  /// be that much larger on every side, and no camera would tell. It is 0 for a body with a mesh.
  double hidden_room;
  double occluded_room;  ///< m; the part of that which something other than the body hides
  double volume;         ///< m³; of the union of its hulls
} BodyEvidence;

struct KeptEvidence {
  Digest shapes;  ///< of the body and those around it
  BodyEvidence evidence;
};

/// It is measured again only if the body or one near it has changed since the last call.
BodyEvidence evidence_of(Arena* scratch, const Scene* scene, int b);

#endif  // ATREST_SOLVER_REVIEW_EVIDENCE_H_
