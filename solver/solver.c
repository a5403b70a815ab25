#include "solver/solver.h"

#include "core/parallel.h"
#include "geometry/rays.h"
#include "solver/scene.h"
#include "solver/seating/seating.h"
#include "solver/seating/shapes.h"
#include "solver/start/registration.h"
#include "solver/tuning.h"
#include "solver/verdict.h"

struct Solver {
  Scene scene;
  Seating seating;
  Arena* scratch;
};

SolverOptions solver_default_options(void) {
  return (SolverOptions){.max_hulls = kDefaultHulls, .cone_share = kDefaultConeShare, .tilt = kDefaultTilt};
}

typedef struct {
  Scene* scene;
  RayEngine* rays;
  Arena** arenas;  // per body
  bool* started;
} Start;

// Registers, decomposes and fits one body, as if it were alone on the support.
static void start_body(void* context, int b, Arena* scratch) {
  const Start* start = context;
  const Scene* scene = start->scene;
  Body* body = &scene->bodies[b];
  const Affine pose = compose(scene->support.world_to_model, body->object->pose);
  body->points = seen_points(start->arenas[b], scratch, &body->object->cloud, &scene->sight, scene->support.world_to_model);
  if (!body->points.count) return;

  Vec3 eye = scene->sight.views[body->object->cloud.views[0]].camera.pose.offset;
  Surface surface = surface_build(scratch, start->rays, &body->object->mesh, pose, eye);
  const Plane* support = is_free(scene, b) ? &scene->support.plane : NULL;
  body->prior_pose = compose(register_surface(scratch, &surface, body->points, &scene->sight, support), pose);
  Hulls hulls = decompose(scratch, &surface, scene->options.max_hulls);
  if (!hulls.count) return;

  body_start(start->arenas[b], body, &surface, hulls);
  start->started[b] = fit_body(scratch, body, &scene->sight);
  if (start->started[b]) body->free_fit = body_fit(body, scratch);
}

static bool start_bodies(Arena* arena, Solver* solver, Error* error) {
  Scene* scene = &solver->scene;
  Arena* scratch = solver->scratch;
  Start start = {scene, ray_engine_create(scratch), NEW(scratch, Arena*, scene->body_count), NEW(scratch, bool, scene->body_count)};
  for (int b = 0; b < scene->body_count; b++) start.arenas[b] = arena_child(arena);
  parallel_for(scene->options.threads, scene->body_count, start_body, &start);
  for (int b = 0; b < scene->body_count; b++) {
    if (start.started[b]) continue;
    return FAIL(error, ERROR_INPUT, "objects[%d] \"%s\": its mesh and its points give no solid; check \"mesh\" and \"mask_id\"", b, scene->bodies[b].object->name);
  }
  arena_release(scratch);
  return true;
}

bool solver_run(Arena* arena, const Observation* observation, SolverOptions options, Solver** solver, Error* error) {
  const int count = observation->object_count;
  Solver* s = *solver = NEW(arena, Solver, 1);
  s->scratch = arena_child(arena);
  s->seating = seating_create(arena, count);
  s->scene = (Scene){.options = options, .support_friction = observation->support_friction, .bodies = NEW(arena, Body, count), .body_count = count};
  for (int b = 0; b < count; b++) s->scene.bodies[b].object = &observation->objects[b];

  if (!support_find(arena, s->scratch, observation, &s->scene.support, error)) return false;
  s->scene.sight = sight_build(arena, observation, s->scene.support.world_to_model);
  return progress_report(options.progress, "fit", 0, error) && start_bodies(arena, s, error) &&
         seat(s->scratch, &s->scene, &s->seating, false, error);
}

bool solver_reseat(Solver* solver, const bool* moved, Error* error) {
  for (int b = 0; b < solver->scene.body_count; b++) solver->scene.bodies[b].caution += moved[b];
  return seat(solver->scratch, &solver->scene, &solver->seating, true, error);
}

Estimate solver_estimate(const Solver* solver, Arena* arena) { return estimate_of(arena, &solver->scene, &solver->seating); }
