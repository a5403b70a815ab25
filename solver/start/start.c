#include "solver/start/start.h"

#include "core/parallel.h"
#include "solver/objective/objective.h"
#include "solver/objective/outline.h"
#include "solver/start/cuboid.h"
#include "solver/start/registration.h"
#include "solver/tuning.h"

typedef struct {
  Scene* scene;
  RayEngine* rays;
  Arena** arenas;  // per body
  bool* started;
} Start;

// A hull that bulges where a camera saw empty space is worse than one that bulges out of sight.
static void weigh_by_sight(Surface* surface, const Sight* sight) {
  for (int i = 0; i < surface->sample_count; i++) {
    Vec3 above = add_scaled(surface->samples[i], surface->normals[i], kBulge);
    surface->weights[i] = sight_is_empty(sight, above, kDepthSlack) ? kSeenWeight : kHiddenWeight;
  }
}

static bool fit_hulls(Arena* arena, Arena* scratch, const Scene* scene, const Surface* surface,
                      Hulls hulls, Body* body) {
  if (!hulls.count) return false;
  body_start(arena, body, surface, hulls);
  if (!objective_minimize(scratch, body, &scene->sight)) return false;
  body->free_fit = body_fit(body, scratch);
  return true;
}

// The decomposition of a registered surface, or a cuboid if that fits about as well.
static bool fit_surface(Arena* arena, Arena* scratch, const Scene* scene, Surface* surface,
                        Body* body) {
  Body boxed = *body;
  weigh_by_sight(surface, &scene->sight);
  if (!fit_hulls(arena, scratch, scene, surface,
                 decompose(scratch, surface, scene->options.max_hulls), body))
    return false;
  Hull cuboid;
  boxed.stiffness = kCuboidStiffness;
  if (cuboid_fit(scratch, surface, &cuboid) &&
      fit_hulls(arena, scratch, scene, &(Surface){0}, (Hulls){&cuboid, 1, 1}, &boxed) &&
      boxed.free_fit < body->free_fit + kCuboidMisfit) {
    *body = boxed;
  }
  return true;
}

static void start_body(void* context, int b, Arena* scratch) {
  const Start* start = context;
  const Scene* scene = start->scene;
  Body* body = &scene->bodies[b];
  const Affine pose = compose(scene->support.world_to_model, body->object->pose);
  body->points = seen_points(start->arenas[b], scratch, &body->object->cloud, &scene->sight,
                             scene->support.world_to_model);
  if (!body->points.count) return;

  Vec3 eye = scene->sight.views[body->object->cloud.views[0]].camera.pose.offset;
  Surface surface = surface_build(scratch, start->rays, &body->object->mesh, pose, eye);
  const Plane* support = is_free(scene, b) ? &scene->support.plane : NULL;
  body->prior_pose =
      compose(register_surface(scratch, &surface, body->points, &scene->sight, support), pose);
  start->started[b] = fit_surface(start->arenas[b], scratch, scene, &surface, body);
}

bool start_bodies(Arena* arena, Arena* scratch, const Observation* observation, Scene* scene,
                  Error* error) {
  const int count = scene->body_count = observation->object_count;
  const SeenPoints* outlines = outlines_find(arena, observation, &scene->sight);
  Start start = {scene, ray_engine_create(scratch), NEW(scratch, Arena*, count),
                 NEW(scratch, bool, count)};
  scene->bodies = NEW(arena, Body, count);
  for (int b = 0; b < count; b++) {
    scene->bodies[b] = (Body){.object = &observation->objects[b], .outline = outlines[b]};
    start.arenas[b] = arena_child(arena);
  }
  parallel_for(scene->options.threads, count, start_body, &start);
  for (int b = 0; b < count; b++) {
    if (start.started[b]) continue;
    return FAIL(
        error, ERROR_INPUT,
        "objects[%d] \"%s\": its mesh and its points give no solid; check \"mesh\" and \"mask_id\"",
        b, observation->objects[b].name);
  }
  arena_release(scratch);
  return true;
}
