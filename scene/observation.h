// The solver's input: the Frames, with what perception has made of them.
#ifndef ATREST_SCENE_OBSERVATION_H_
#define ATREST_SCENE_OBSERVATION_H_

#include "scene/frames.h"

typedef struct {
  // As in the Frames, and so in the user's world.
  View* views;
  int view_count;
  ObservedObject* objects;
  int object_count;
  Vec3 viewpoint;
  View cloud_view;  ///< if there are no views: the clouds, rendered from the viewpoint

  // In the model's frame, where gravity is -z.
  Affine world_to_model;  ///< rigid; the identity for a world that is already z-up
  double gravity;         ///< m/s²
  Plane support;
  Cloud support_points;
  double support_friction;
} Observation;

#endif  // ATREST_SCENE_OBSERVATION_H_
