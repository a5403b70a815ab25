// What the parts of tracking share: the earlier objects and the present ones, ready to compare.
#ifndef ATREST_SOLVER_TRACKING_TRACKER_H_
#define ATREST_SOLVER_TRACKING_TRACKER_H_

#include "solver/scene.h"
#include "solver/start/surface.h"
#include "solver/tracking/appearance.h"

/// An earlier object, in its own frame.
typedef struct {
  const EarlierObject* object;
  SeenSurface seen;
  Surface shape;  ///< only its samples; their `weights` are 1 where it was seen, and less elsewhere
  KdTree tree;    ///< of those
  Affine axes;    ///< their principal frame
  double extent;  ///< m; along the first of those axes
  Histogram colors;
} Known;

/// A present object, in the model's frame.
typedef struct {
  SeenPoints points;
  Vec3 middle;
  double extent;
  Histogram colors;
} Present;

typedef struct {
  Scene scene;  ///< its bodies have only their objects and points
  Known* known;
  int known_count;
  Present* present;  ///< per present object
} Tracker;

Tracker tracker_create(Arena* arena, const Observation* observation, EarlierObjects earlier,
                       int threads);

#endif  // ATREST_SOLVER_TRACKING_TRACKER_H_
