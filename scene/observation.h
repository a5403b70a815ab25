// The solver's input: the Frames, with what perception has made of them.
#ifndef ATREST_SCENE_OBSERVATION_H_
#define ATREST_SCENE_OBSERVATION_H_

#include "scene/frames.h"

/// A static body that is no object, such as a table, a wall or a shelf's board.
typedef struct {
  const char* name;
  double friction;  ///< Coulomb coefficient
  Affine pose;      ///< rigid; its own frame to the model's
  Hull* hulls;      ///< in its own frame
  int hull_count;
  /// Only its top face, z = 0 in its own frame, is known, and its one hull is an oversized box. The
  /// Estimate cuts that down to the `points` and to what stands on it.
  bool is_slab;
  Cloud points;  ///< those of the background that lie on it, in the model's frame
} Scenery;

typedef struct {
  // As in the Frames, and so in the user's world.
  View* views;
  int view_count;
  ObservedObject* objects;
  int object_count;
  Vec3 viewpoint;
  View cloud_view;  ///< if there are no views: the clouds, rendered from the viewpoint

  double radius;  ///< m; of what was seen of the median object
  double noise;   ///< m; the expected distance of an observed point from a good model

  // In the model's frame, where gravity is -z.
  Affine world_to_model;  ///< rigid; the identity for a world that is already z-up
  double gravity;         ///< m/s²
  Scenery* scenery;       ///< the first is the support
  int scenery_count;
} Observation;

#endif  // ATREST_SCENE_OBSERVATION_H_
