#include "solver/solver.h"

#include "core/statistics.h"
#include "solver/alike/members.h"
#include "solver/alm/sparcs.h"
#include "solver/alm/tuning.h"
#include "solver/completion/bridges.h"
#include "solver/completion/hidden_base.h"
#include "solver/light/light.h"
#include "solver/result.h"
#include "solver/review/evidence.h"
#include "solver/scene.h"
#include "solver/seating/least_friction.h"
#include "solver/seating/seating.h"
#include "solver/start/previous.h"
#include "solver/start/start.h"
#include "solver/state.h"
#include "solver/thaw.h"
#include "solver/tuning.h"

static bool is_carried(const Solver* s, int b) {
  for (const Pair* pair = s->seating.pairs.items;
       pair < s->seating.pairs.items + s->seating.pairs.count; pair++) {
    const int sign = (pair->body[1] == b) - (pair->body[0] == b);
    if (sign * pair->plane.normal.z > kWallSlope) return true;
  }
  return false;
}

static bool lacks_balance(const Solver* s, int b) {
  return is_movable(&s->scene, b) && s->seating.tilted_residuals[b] >= kMarginalResidual;
}

// Another hull could hold a body that slides only as a foothold that nobody saw.
static bool may_change_to_stand(const Solver* s, int b) {
  return lacks_balance(s, b) && !s->slides[b];
}

// A body that tips whatever its hulls weigh may have a heavy end within one hull, unless it is a
// ball. Returns whether any body changed.
static bool divide_for_heavy_ends(Solver* s) {
  bool any = false;
  for (int b = 0; b < s->scene.object_count; b++) {
    Body* body = &s->scene.bodies[b];
    if (!may_change_to_stand(s, b) ||
        body->hull_count >= imin(kFewHulls, s->scene.options.max_hulls) ||
        body->object->density > 0 || s->seating.rounds[b].kind == ROUND_BALL ||
        !seating_touches(&s->seating, b))
      continue;
    body_divide(s->arena, s->scratch, body);
    any = s->seating.is_disturbed[b] = true;
  }
  return any;
}

// A guessed shape that cannot stand may have more to it underneath. One that lies on its round side
// does not: it rolls. Nor does one whose earlier shape is known to be right.
static bool may_have_base(const Solver* s, int b) {
  const Body* body = &s->scene.bodies[b];
  const Roundness round = roundness_follow(s->seating.rounds[b], body);
  return may_change_to_stand(s, b) && !s->seating.sought_base[b] && !has_mesh(body) &&
         !starts_rigid(&s->scene, b) && body->hull_count <= s->scene.options.max_hulls &&
         !(round_lies(&round) && is_carried(s, b));
}

// Whether `b` rests on a body that `is_marked`. Its own imbalance may then be only that body's.
static bool rests_on_marked(const Solver* s, int b, const bool* is_marked) {
  const Sites sites = s->seating.sites;
  for (const Site* site = sites.items; site < sites.items + sites.count; site++) {
    const int* body = s->seating.pairs.items[site->pair].body;
    const int upper = site->normal.z >= 0;
    if (body[upper] == b && fabs(site->normal.z) > kWallSlope && is_marked[body[!upper]])
      return true;
  }
  return false;
}

// Gives a hidden base to the bodies that may have one. If `waits`, a body is passed over while one
// that it rests on gets a base. Returns whether any body changed.
static bool add_bases(Solver* s, bool waits) {
  const int count = s->scene.object_count;
  bool* is_changed = NEW(s->arena, bool, s->scene.body_count);
  double* heights = NEW(s->arena, double, count);
  for (int b = 0; b < count; b++) heights[b] = s->scene.bodies[b].box.low.z;
  const int* order = ascending_order(s->arena, heights, count);
  bool any = false;
  for (const int* b = order; b < order + count; b++) {
    if (!may_have_base(s, *b) || (waits && rests_on_marked(s, *b, is_changed))) continue;
    s->seating.sought_base[*b] = true;
    is_changed[*b] = add_hidden_base(s->arena, s->scratch, &s->scene, *b);
    if (!is_changed[*b]) continue;
    s->seating.rounds[*b].kind = ROUND_NOT;
    any = s->seating.is_disturbed[*b] = true;
  }
  return any;
}

// Invents as little as it can under the guessed shapes that cannot stand. They first look farther
// for a neighbour or scenery that could carry them. Then the lowest get a hidden base, and only
// then those that these still do not carry.
static bool support_guesses(Solver* s, Error* error) {
  bool any = false;
  for (int b = 0; b < s->scene.object_count; b++) {
    if (s->seating.looks_far[b] || !may_have_base(s, b)) continue;
    any = s->seating.is_disturbed[b] = s->seating.looks_far[b] = true;
  }
  if (any && !seat(s->scratch, &s->scene, &s->seating, true, error)) return false;
  for (int pass = 0; pass < 2 && add_bases(s, pass == 0); pass++)
    if (!seat(s->scratch, &s->scene, &s->seating, false, error)) return false;
  return true;
}

// Seating may tear a guessed shape at a thin place. A seam that `was_mended` runs through empty
// space or a neighbour, so what hangs on it is no part of the body. Returns whether any body
// changed.
static bool mend_torn(Solver* s, bool was_mended) {
  bool any = false;
  for (Body* body = s->scene.bodies; body < s->scene.bodies + s->scene.object_count; body++) {
    if (body->is_frozen || has_mesh(body)) continue;
    Hulls hulls = {COPY(s->scratch, Hull, body->hulls, body->hull_count), body->hull_count, 0};
    const double seam = kWidestSeam * body->units.detail;
    if (!(was_mended && hulls_drop_loose(s->scratch, &hulls, seam)) &&
        !hulls_connect(s->scratch, hulls, body->units, seam))
      continue;
    body_restart(s->arena, body, hulls);
    any = s->seating.is_disturbed[body - s->scene.bodies] = true;
  }
  return any;
}

// A body that is pinched by friction on a steep face falls as soon as a nudge opens that contact.
// So one that has moved must stand without such friction, unless it or a body that it touches then
// cannot. Returns whether any gets it back.
static bool restore_wall_friction(Solver* s) {
  bool any = false;
  const Pairs pairs = s->seating.pairs;
  for (const Pair* pair = pairs.items; pair < pairs.items + pairs.count; pair++) {
    if (!lacks_balance(s, pair->body[0]) && !lacks_balance(s, pair->body[1])) continue;
    for (int side = 0; side < 2; side++) {
      if (!s->seating.avoids_wall_friction[pair->body[side]]) continue;
      s->seating.avoids_wall_friction[pair->body[side]] = false;
      any = s->seating.is_disturbed[pair->body[0]] = s->seating.is_disturbed[pair->body[1]] = true;
    }
  }
  return any;
}

static bool seat_bodies(Solver* s, bool again, Error* error) {
  if (!seat(s->scratch, &s->scene, &s->seating, again, error)) return false;
  if (restore_wall_friction(s) && !seat(s->scratch, &s->scene, &s->seating, true, error))
    return false;
  s->slides = seating_find_sliders(s->arena, &s->scene, &s->seating);
  if (!support_guesses(s, error)) return false;
  const bool is_divided = !again && divide_for_heavy_ends(s);
  for (int pass = 0; pass < kMendingPasses && (mend_torn(s, pass > 0) || (is_divided && !pass));
       pass++)
    if (!seat(s->scratch, &s->scene, &s->seating, true, error)) return false;
  return true;
}

static Margin widened(Margin margin) {
  return (Margin){.tilt = margin.tilt + kTiltStep,
                  .friction = 1 - (1 - margin.friction) * kFrictionKept,
                  .wall_cost = margin.wall_cost + kWallCostStep,
                  .force_cost = (1 + margin.force_cost) * kForceCostGrowth - 1};
}

// SPARCS balances upright gravity only. A body that it left without a margin against tilt starts
// over, with its load spread wider. Returns whether there is any.
static bool restart_marginal(Solver* s) {
  bool any = false;
  for (int b = 0; b < s->scene.object_count; b++) {
    Body* body = &s->scene.bodies[b];
    const bool restarts = !body->is_frozen && s->seating.tilted_residuals[b] >= kSparcsMarginal &&
                          s->sparcs.residuals[b] <= kNearBalance;
    if (restarts) body->margin = widened(body->margin);
    s->sparcs.starts[b] = restarts ? SPARCS_FRESH : SPARCS_BALANCED;
    any |= restarts;
  }
  return any;
}

static void set_sparcs_starts(Solver* s, SparcsStart start) {
  for (int b = 0; b < s->scene.object_count; b++) s->sparcs.starts[b] = start;
}

static bool run_method(Solver* s, bool again, Error* error) {
  const Method method = s->scene.options.method;
  if (method != METHOD_SPARCS && !seat_bodies(s, again, error)) return false;
  if (method == METHOD_SEAT) return true;
  if (method == METHOD_SPARCS && !again) seating_find_burdens(s->scratch, &s->scene);
  if (method == METHOD_BOTH) set_sparcs_starts(s, SPARCS_SEATED);
  for (int pass = 1;; pass++) {
    if (!sparcs_run(s->scratch, &s->scene, &s->sparcs, error)) return false;
    seating_read_contacts(s->scratch, &s->scene, &s->seating);
    if (pass == kSparcsPasses || !restart_marginal(s)) break;
  }
  set_sparcs_starts(s, SPARCS_FRESH);
  return true;
}

static void disturb_all(Solver* s) {
  for (int b = 0; b < s->scene.object_count; b++) s->seating.is_disturbed[b] = true;
}

// Returns whether any member has left its group.
static bool release_members(Solver* s) {
  const Body* before = COPY(s->scratch, Body, s->scene.bodies, s->scene.object_count);
  if (!members_release_strained(s->scratch, &s->scene, s->seating.tilted_residuals)) return false;
  for (int b = 0; b < s->scene.object_count; b++)
    s->seating.is_disturbed[b] = before[b].sharing.shape != s->scene.bodies[b].sharing.shape;
  return true;
}

// Objects that share a shape move rigidly, and primitives stay such. One that cannot rest so is
// released, and tries again.
static bool balance(Solver* s, bool again, Error* error) {
  if (!run_method(s, again, error) || (release_members(s) && !run_method(s, true, error)))
    return false;
  if (!release_strained_primitives(s->arena, s->scratch, &s->scene, s->seating.tilted_residuals))
    return true;
  disturb_all(s);
  return run_method(s, true, error);
}

// Fixes each object to the world that is far from balance and has nothing beneath it, so that the
// others can still be balanced and tested. Returns whether there is any.
static bool hold_unsupported(Solver* s) {
  bool any = false;
  for (int b = 0; b < s->scene.object_count; b++) {
    if (!is_free(&s->scene, b) || s->seating.residuals[b] < kUnsupportableResidual ||
        is_carried(s, b))
      continue;
    ObservedObject* held = COPY(s->arena, ObservedObject, s->scene.bodies[b].object, 1);
    any = s->seating.is_disturbed[b] = held->is_held = held->is_static = true;
    s->scene.bodies[b].object = held;
  }
  return any;
}

static void find_least_frictions(Solver* s) {
  least_frictions_find(s->scratch, &s->scene, s->seating.pairs, s->seating.sites,
                       s->seating.has_new_forces, s->seating.least_frictions);
  for (int b = 0; b < s->scene.object_count; b++) s->seating.has_new_forces[b] = false;
}

bool solver_run(Arena* arena, const Observation* observation, SolverOptions options,
                Solver** solver, Error* error) {
  Solver* s = *solver = NEW(arena, Solver, 1);
  const int count = observation->object_count + observation->scenery_count;
  s->arena = arena;
  s->scratch = arena_child(arena);
  s->seating = seating_create(arena, count);
  s->sparcs = sparcs_create(arena, count);
  s->scene = (Scene){.options = options, .evidence = NEW(arena, KeptEvidence, count)};
  if (!start_scene(arena, s->scratch, observation, &s->scene, error)) return false;
  seating_find_round_bodies(s->scratch, &s->scene, &s->seating);
  thaw_overlapped(s->scratch, &s->scene);
  if (!balance(s, false, error)) return false;
  if (thaw_unseated(&s->scene, &s->seating)) {
    disturb_all(s);
    if (!balance(s, false, error)) return false;
  }
  if (hold_unsupported(s) && !balance(s, true, error)) return false;
  find_least_frictions(s);
  return true;
}

// Thaws the objects that moved, and those that they touch, though the caller froze them.
static void thaw_around(Solver* s, const bool* moved) {
  const bool* is_near = pairs_spread(s->scratch, &s->scene, s->seating.pairs, moved, false);
  for (int b = 0; b < s->scene.object_count; b++) s->scene.bodies[b].is_frozen &= !is_near[b];
  members_thaw(&s->scene);
}

bool solver_reseat(Solver* solver, const bool* moved, Error* error) {
  Scene* scene = &solver->scene;
  bool* moved_again = NEW(solver->scratch, bool, scene->body_count);
  for (int b = 0; b < scene->object_count; b++) {
    solver->sparcs.starts[b] = moved[b] ? SPARCS_FRESH : SPARCS_BALANCED;
    if (!moved[b]) continue;
    Body* body = &scene->bodies[b];
    body->margin = widened(body->margin);
    solver->seating.avoids_wall_friction[b] |=
        scene->options.method == METHOD_SEAT && !body->object->is_exact;
    moved_again[b] = body->margin.tilt > kTiltStep || scene->options.method != METHOD_SEAT;
  }
  // A body that moves a second time needs more room than its neighbours alone can give.
  const bool* in_pile =
      pairs_spread(solver->scratch, scene, solver->seating.pairs, moved_again, true);
  for (int b = 0; b < scene->object_count; b++)
    solver->seating.is_disturbed[b] = moved[b] || in_pile[b];
  thaw_around(solver, moved);
  if (!balance(solver, true, error)) return false;
  find_least_frictions(solver);
  return true;
}

Estimate solver_estimate(const Solver* solver, Arena* arena) {
  Estimate estimate = estimate_of(arena, &solver->scene, &solver->seating);
  if (solver->scene.options.method == METHOD_SEAT) return estimate;
  estimate.iterations += solver->sparcs.solves;
  estimate.residual = 0;
  for (int b = 0; b < estimate.object_count; b++) {
    if (is_movable(&solver->scene, b)) estimate.bodies[b].residual = solver->sparcs.residuals[b];
    estimate.residual = greater(estimate.residual, estimate.bodies[b].residual);
  }
  return estimate;
}
