#include "solver/solver.h"

#include "solver/scene.h"
#include "solver/seating/seating.h"
#include "solver/start/start.h"
#include "solver/tuning.h"
#include "solver/verdict.h"

struct Solver {
  Scene scene;
  Seating seating;
  Arena* scratch;
};

SolverOptions solver_default_options(void) {
  return (SolverOptions){
      .max_hulls = kDefaultHulls, .cone_share = kDefaultConeShare, .tilt = kDefaultTilt};
}

// A body that tips whatever its hulls weigh may have a heavy end within one hull.
static bool divide_unbalanced(Arena* arena, Solver* solver) {
  bool any = false;
  for (int b = 0; b < solver->scene.body_count; b++) {
    Body* body = &solver->scene.bodies[b];
    bool may_divide = body->object->density == 0 &&
                      body->hull_count < imin(kFewHulls, solver->scene.options.max_hulls);
    if (!may_divide || solver->seating.tilted_residuals[b] < kWorstResidual ||
        !seating_touches(&solver->seating, b))
      continue;
    body_divide(arena, solver->scratch, body);
    any = true;
  }
  return any;
}

bool solver_run(Arena* arena, const Observation* observation, SolverOptions options,
                Solver** solver, Error* error) {
  Solver* s = *solver = NEW(arena, Solver, 1);
  s->scratch = arena_child(arena);
  s->seating = seating_create(arena, observation->object_count);
  s->scene = (Scene){.options = options, .support_friction = observation->support_friction};
  if (!support_find(arena, s->scratch, observation, &s->scene.support, error)) return false;
  s->scene.sight = sight_build(arena, observation, s->scene.support.world_to_model);
  if (!progress_report(options.progress, "fit", 0, error) ||
      !start_bodies(arena, s->scratch, observation, &s->scene, error) ||
      !seat(s->scratch, &s->scene, &s->seating, false, error))
    return false;
  return !divide_unbalanced(arena, s) || seat(s->scratch, &s->scene, &s->seating, true, error);
}

bool solver_reseat(Solver* solver, const bool* moved, Error* error) {
  for (int b = 0; b < solver->scene.body_count; b++) solver->scene.bodies[b].caution += moved[b];
  return seat(solver->scratch, &solver->scene, &solver->seating, true, error);
}

Estimate solver_estimate(const Solver* solver, Arena* arena) {
  return estimate_of(arena, &solver->scene, &solver->seating);
}
