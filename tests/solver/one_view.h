// Objects that are placed by hand, and seen once by a depth camera.
#ifndef ATREST_TESTS_SOLVER_ONE_VIEW_H_
#define ATREST_TESTS_SOLVER_ONE_VIEW_H_

#include "examples/render.h"
#include "examples/solids.h"
#include "geometry/union.h"
#include "harness/sandbox.h"
#include "harness/shapes.h"
#include "scene/clouds.h"
#include "solver/observe.h"
#include "solver/options.h"
#include "solver/solver.h"

static inline TrueObject put(Solid solid, double x, double y, double z) {
  return (TrueObject){.name = "thing", .solid = solid, .pose = {mat_identity(), {x, y, z}}};
}

// From the side of -y, and 40° above the table.
static inline Camera kinect(void) {
  const Vec3 back = {0, -cos(radians(40)), sin(radians(40))}, right = {1, 0, 0};
  return (Camera){
      .width = 320,
      .height = 320,
      .fx = 525,
      .fy = 525,
      .cx = 159.5,
      .cy = 159.5,
      .pose = {{right, cross(right, back), neg(back)}, add_scaled(vec3(0, 0, 0.05), back, 0.75)}};
}

// As with structured light, outlines are fat and ragged, and grazed faces give no reading.
static inline View look_at(Arena* arena, const ExampleTruth* truth) {
  View view = {.camera = kinect()};
  const int width = view.camera.width, size = width * view.camera.height;
  const Hit* hits = render_hits(arena, truth, &view.camera);
  view.depth = NEW(arena, float, size);
  view.label = NEW(arena, int16_t, size);
  Random random = {1};
  for (int i = 0; i < size; i++) {
    Hit hit = hits[i];
    for (int k = 0; k < 4; k++) {
      const int near = i + random_below(&random, 3) - 1 + width * (random_below(&random, 3) - 1);
      if (near >= 0 && near < size && hits[near].depth < hit.depth - 0.015) hit = hits[near];
    }
    const bool is_read = dot(hit.normal, view.camera.pose.linear.z) < -0.2;
    view.depth[i] = is_read ? (float)(hit.depth + random_uniform(&random, -1e-3, 1e-3)) : 0;
    view.label[i] =
        (int16_t)(is_read && hit.object != HIT_BACKGROUND ? hit.object : LABEL_BACKGROUND);
  }
  return view;
}

static inline Frames* observe(Arena* arena, TrueObject* objects, int count) {
  const ExampleTruth truth = {objects, count, .support = {{0, 0, 1}, 0}};
  const View view = look_at(arena, &truth);
  Frames* seen = NEW(arena, Frames, 1);
  *seen = (Frames){COPY(arena, View, &view, 1),
                   1,
                   NEW(arena, ObservedObject, count),
                   count,
                   .has_world = true,
                   .has_support = true,
                   .support = truth.support,
                   .support_friction = 0.8};
  for (int b = 0; b < count; b++)
    seen->objects[b] =
        (ObservedObject){.name = objects[b].name, .pose = affine_identity(), .friction = 0.8};
  return seen;
}

static inline Estimate estimate_from(Sandbox* box, Frames* seen) {
  Solver* solver;
  clouds_build(box->arena, arena_child(box->arena), seen);
  assert_succeeds(
      box, solver_run(box->arena, observe_frames(box, seen), kSolverOptions, &solver, &box->error));
  return solver_estimate(solver, box->arena);
}

// The bodies of a scene in which none may have a fault.
static inline const EstimatedBody* complete(Sandbox* box, Frames* seen) {
  const Estimate estimate = estimate_from(box, seen);
  for (int b = 0; b < estimate.object_count; b++)
    assert_int_equal(estimate.bodies[b].fault, FAULT_NONE);
  return estimate.bodies;
}

static inline bool is_solid(const EstimatedBody* body, Vec3 p) {
  return union_contains(body->hulls, body->hull_count, -1, transform(affine_inverse(body->pose), p),
                        0);
}

static inline double reach_along(const EstimatedBody* body, Vec3 direction) {
  double reach = -INFINITY;
  for (const Hull* hull = body->hulls; hull < body->hulls + body->hull_count; hull++) {
    for (int i = 0; i < hull->vertex_count; i++)
      reach = greater(reach, dot(transform(body->pose, hull->vertices[i]), direction));
  }
  return reach;
}

// The same solid with its z axis along x, and its lowest point on the table.
static inline TrueObject lay(Solid solid, double x, double y) {
  TrueObject object = put(solid, x, y, 0);
  object.pose.linear = rotation_from_vector(vec3(0, M_PI_2, 0));
  object.pose.offset.z = -solid_bounds(&solid, object.pose).low.z;
  return object;
}

// Gives all that was seen to the first object.
static inline void join_labels(Frames* seen) {
  View* view = seen->views;
  for (int i = 0; i < view->camera.width * view->camera.height; i++)
    view->label[i] = (int16_t)imin(view->label[i], 0);
  seen->object_count = 1;
}

// Takes away the depth of the first object above a height, as glass would, and keeps its mask.
static inline void erase_depth_above(Frames* seen, double height) {
  const View* view = seen->views;
  for (int i = 0; i < view->camera.width * view->camera.height; i++) {
    const int row = i / view->camera.width;
    const Vec3 p = camera_unproject(&view->camera, i % view->camera.width, row, view->depth[i]);
    if (view->label[i] == 0 && p.z > height) view->depth[i] = 0;
  }
}

#endif  // ATREST_TESTS_SOLVER_ONE_VIEW_H_
