// What the parts of the solver share.
#ifndef ATREST_SOLVER_SCENE_H_
#define ATREST_SOLVER_SCENE_H_

#include "geometry/union.h"
#include "scene/estimate.h"
#include "solver/body.h"
#include "solver/objective/silhouette.h"
#include "solver/objective/visibility.h"
#include "solver/solver.h"

/// An object's shape before any contact acted on it.
typedef struct {
  double volume;    ///< m³; of the union of its hulls
  double invented;  ///< the share of that which completion added so that it carries or is carried
  bool is_loose;    ///< as in guess_is_loose; false for a mesh
} FirstShape;

typedef struct KeptEvidence KeptEvidence;

typedef struct {
  SolverOptions options;
  const Observation* observation;
  Units units;
  Visibility visibility;
  Body* bodies;  ///< the objects, and after them the scenery, which is static and frozen
  int object_count, body_count;
  const Silhouette* silhouettes;  ///< per object
  FirstShape* first_shapes;       ///< per object
  KeptEvidence* evidence;         ///< per object, what evidence_of keeps; may be NULL
  Hulls scenery;                  ///< all of its hulls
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
