// Solver scenes of exact boxes, with no camera.
#ifndef ATREST_TESTS_SOLVER_BODIES_H_
#define ATREST_TESTS_SOLVER_BODIES_H_

#include "harness/shapes.h"
#include "solver/scene.h"

static inline Scene scene_create(Arena* arena, Vec3 support_normal, double friction) {
  const Observation observation = {
      .gravity = 9.81, .support = {support_normal, 0}, .support_friction = friction};
  return (Scene){.options = solver_default_options(),
                 .observation = COPY(arena, Observation, &observation, 1),
                 .bodies = NEW(arena, Body, 8)};
}

/// Returns its object, whose mass or density may still be set.
static inline ObservedObject* scene_add(Arena* arena, Scene* scene, Hull* hulls, int count) {
  ObservedObject* object = NEW(arena, ObservedObject, 1);
  *object = (ObservedObject){
      .name = "body", .pose = affine_identity(), .friction = scene->observation->support_friction};
  Body* body = &scene->bodies[scene->body_count++];
  *body =
      (Body){.object = object, .prior_pose = affine_identity(), .prior_scale = 1, .strain = 0.02};
  body_start(arena, body, &(Surface){0}, (Hulls){hulls, count, count});
  body_weigh(body, arena);
  return object;
}

#endif  // ATREST_TESTS_SOLVER_BODIES_H_
