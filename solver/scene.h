// What the parts of the solver share.
#ifndef ATREST_SOLVER_SCENE_H_
#define ATREST_SOLVER_SCENE_H_

#include "geometry/union.h"
#include "scene/estimate.h"
#include "solver/body.h"
#include "solver/objective/visibility.h"
#include "solver/solver.h"

typedef struct {
  SolverOptions options;
  const Observation* observation;
  Units units;
  Visibility visibility;
  Body* bodies;  ///< the objects, and after them the scenery, which is static and frozen
  int object_count, body_count;
  Hulls scenery;  ///< all of its hulls
} Scene;

/// About the distance from `p` to the scenery, and negative inside it.
static inline double scenery_height(const Scene* scene, Vec3 p) {
  return union_height(scene->scenery.items, scene->scenery.count, p, NULL);
}

/// Whether forces must hold this body up.
static inline bool is_free(const Scene* scene, int body) {
  return !scene->bodies[body].object->is_static;
}

/// Whether the shape step may move this body.
static inline bool is_movable(const Scene* scene, int body) {
  return !scene->bodies[body].is_frozen;
}

#endif  // ATREST_SOLVER_SCENE_H_
