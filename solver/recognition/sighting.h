// What the cameras saw of one object, in the form that thousands of poses are tested against.
#ifndef ATREST_SOLVER_RECOGNITION_SIGHTING_H_
#define ATREST_SOLVER_RECOGNITION_SIGHTING_H_

#include "solver/scene.h"

/// What all objects of an observation share. Everything is in the model's frame.
typedef struct {
  Scene scene;      ///< its bodies have points, but no shapes
  float** nearest;  ///< per view and pixel, the least depth of it and its neighbours; 0 if unknown
} Backdrop;

Backdrop backdrop_create(Arena* arena, const Observation* observation);

/// A convex piece of scenery, with the planes that the object is farthest above first.
typedef LIST(Plane) Obstacle;

typedef struct {
  const Backdrop* backdrop;
  int object;
  SeenPoints points;  ///< none if nothing of it can be used
  Vec3* colors;       ///< per point, from 0 to 255; negative where no view has one
  int* sides;         ///< per point, the nearest_side of its normal
  Vec3 middle;
  double span;  ///< the longest distance between its points, less their outliers
  double area;  ///< m², of the surface that was seen
  Obstacle* obstacles;
  int obstacle_count;
} Sighting;

/// Threads may make the sightings of different objects at once.
Sighting sighting_create(Arena* arena, Arena* scratch, const Backdrop* backdrop, int object);

/// How deep `p` lies in the scenery, or 0. `out` receives the shortest way out, if it is inside.
double depth_in_scenery(const Sighting* sighting, Vec3 p, Vec3* out);

#endif  // ATREST_SOLVER_RECOGNITION_SIGHTING_H_
