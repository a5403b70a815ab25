// Solver scenes of exact boxes, with no camera.
#ifndef ATREST_TESTS_SOLVER_BODIES_H_
#define ATREST_TESTS_SOLVER_BODIES_H_

#include "harness/shapes.h"
#include "perception/scenery/support.h"
#include "solver/options.h"
#include "solver/start/start.h"

static const Units kUnits = {.noise = 1.5e-3, .detail = 1.5e-3, .clearance = 0.12e-3};

/// A support through the origin, with room for seven more bodies.
static inline Scene scene_create(Arena* arena, Vec3 support_normal, double friction) {
  Observation* observation = NEW(arena, Observation, 1);
  observation->gravity = 9.81;
  Scene scene = {.options = kSolverOptions,
                 .observation = observation,
                 .units = kUnits,
                 .visibility.noise = kUnits.noise,
                 .bodies = NEW(arena, Body, 8),
                 .silhouettes = NEW(arena, Silhouette, 8),
                 .first_shapes = NEW(arena, FirstShape, 8)};
  const Scenery support =
      support_slab(arena, (Affine){frame_around(support_normal), {0, 0, 0}}, 1, friction);
  observation->scenery = COPY(arena, Scenery, &support, 1);
  start_scenery(arena, &support, &scene);
  return scene;
}

/// Returns its object, whose mass or density may still be set.
static inline ObservedObject* scene_add(Arena* arena, Scene* scene, Hull* hulls, int count) {
  ObservedObject* object = NEW(arena, ObservedObject, 1);
  Body* body = &scene->bodies[scene->object_count++];
  *object = (ObservedObject){
      .name = "body", .pose = affine_identity(), .friction = body->object->friction};
  for (Body* later = &scene->bodies[scene->body_count++]; later > body; later--) *later = later[-1];
  *body = (Body){.object = object,
                 .units = kUnits,
                 .prior_pose = affine_identity(),
                 .prior_scale = 1,
                 .strain = 0.02};
  body_start(arena, body, &(Surface){0}, (Hulls){hulls, count, count});
  body_weigh(body, arena);
  return object;
}

#endif  // ATREST_TESTS_SOLVER_BODIES_H_
