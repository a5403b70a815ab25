#include "solver/alm/subproblem.h"

#include <stdlib.h>
#include <string.h>

#include "core/parallel.h"
#include "solver/alm/tuning.h"
#include "solver/densities.h"
#include "solver/objective/dropping.h"
#include "solver/objective/objective.h"
#include "solver/tuning.h"

typedef struct {
  Arena* arena;
  Scene* scene;
  Continuation continuation;
  const Subproblem* earlier;
  Subproblem* own;
  Arena** arenas;  // per body
} Setup;

// Here a force follows from a gap, so a frozen body could not adjust those that hold it. It counts
// as static, and the force step checks its balance afterwards.
static bool must_balance(const Scene* scene, int body) {
  return is_free(scene, body) && is_movable(scene, body);
}

static double pair_clamp(const Setup* s, const Pair* pair) {
  // A fixed plane cannot move to the middle of the gap.
  if (pair->is_fixed) return 2 * s->continuation.clamps[pair->body[1]];
  return greater(s->continuation.clamps[pair->body[0]], s->continuation.clamps[pair->body[1]]);
}

static bool is_beneath(const Pair* pair, int body) {
  return pair->body[1] == body ? pair->plane.normal.z > 0.5
                               : pair->body[0] == body && pair->plane.normal.z < -0.5;
}

// A body that feels no clamped barrier from below would feel no pull toward its support either, so
// the nearest pair beneath it takes the plain form. Marks those pairs.
static bool* choose_unclamped(const Setup* s, Pairs pairs) {
  bool* is_unclamped = NEW(s->arena, bool, pairs.count);
  for (int b = 0; b < s->scene->body_count; b++) {
    const Pair* nearest = NULL;
    for (const Pair* pair = pairs.items; pair < pairs.items + pairs.count; pair++)
      if (is_beneath(pair, b) && (!nearest || pair->gap < nearest->gap)) nearest = pair;
    if (nearest && must_balance(s->scene, b) && nearest->gap > 1.6 * s->continuation.clamps[b] &&
        s->continuation.clamps[b] >= kFirstClamp * s->scene->units.noise)
      is_unclamped[nearest - pairs.items] = true;
  }
  return is_unclamped;
}

// The pairs that could come to feel their barrier within the subproblem's range.
static Pairs near_pairs(const Setup* s, bool** is_unclamped) {
  double* reach = NEW(s->arena, double, s->scene->body_count);
  for (int b = 0; b < s->scene->body_count; b++) {
    reach[b] = barrier_range(s->continuation.clamps[b]) + 2 * s->own->range;
    if (s->continuation.clamps[b] >= kFirstClamp * s->scene->units.noise)
      reach[b] = greater(reach[b], kFirstReach * s->scene->units.noise);
  }
  Pairs pairs = pairs_find(s->arena, s->scene, reach, (Pairs){0});
  *is_unclamped = choose_unclamped(s, pairs);
  int kept = 0;
  for (int p = 0; p < pairs.count; p++) {
    const Pair* pair = &pairs.items[p];
    double clamp = pair_clamp(s, pair), felt = pair->is_fixed ? clamp : barrier_range(clamp);
    if (!(*is_unclamped)[p] && pair->gap > felt + 2 * s->own->range) continue;
    if (!must_balance(s->scene, pair->body[0]) && !must_balance(s->scene, pair->body[1])) continue;
    (*is_unclamped)[kept] = (*is_unclamped)[p];
    pairs.items[kept++] = *pair;
  }
  pairs.count = kept;
  return pairs;
}

static void number_body(const Setup* s, Pairs pairs, int b) {
  Lagrangian* problem = &s->own->problem;
  const Body* body = &s->scene->bodies[b];
  bool* loose = NEW(s->arena, bool, body->vertex_count);
  for (int i = 0; i < 2 * pairs.count; i++) {
    const int h = pairs.items[i / 2].hull[i % 2];
    if (pairs.items[i / 2].body[i % 2] != b) continue;
    for (int v = body->first_vertex[h]; v < body->first_vertex[h + 1]; v++) loose[v] = true;
  }
  BodyUnknowns* own = &problem->bodies[b];
  own->motion =
      motion_create(s->arena, body, motion_widen(s->arena, body, loose), &problem->shape_count);
  own->first_density = problem->shape_count;
  problem->shape_count += body->hull_count;
  own->is_free = must_balance(s->scene, b);
  own->is_weighed = !body->is_frozen && body->object->mass == 0 && body->object->density == 0;
  if (s->earlier)
    memcpy(own->multipliers, s->earlier->problem.bodies[b].multipliers, sizeof own->multipliers);
}

static void prepare_body(void* context, int b, Arena* scratch) {
  const Setup* s = context;
  Arena* arena = s->arenas[b];
  Body* body = &s->scene->bodies[b];
  BodyUnknowns* own = &s->own->problem.bodies[b];
  Terms* terms = &s->own->problem.terms[b];
  body_weigh(body, scratch);
  own->center = body_mass(body).center;
  own->unit = body_force_unit(body, body_mass(body).mass * s->scene->observation->gravity);
  own->lumps = NEW(arena, double, body->vertex_count);
  objective_terms(arena, own->motion, &s->scene->visibility, 1, terms);
  for (int h = 0; h < body->hull_count; h++) {
    const int first = body->first_vertex[h];
    Vec3 center =
        body->shares[h].volume > 1e-12 ? moments_center(body->shares[h]) : body->vertices[first];
    lump_mass(body->vertices + first, body->first_vertex[h + 1] - first, center,
              own->lumps + first);
    double ratio = body->densities[h] / body->prior_density;
    PUSH(arena, terms->springs,
         (Spring){1, {own->first_density + h}, {1}, {log(ratio), 0, 0}, 1 / square(kDensitySigma)});
  }
  if (!s->earlier) return;
  double* costs = NEW(scratch, double, objective_matches(body));
  note_match_costs(&s->earlier->problem.terms[b], s->earlier->at.x, costs, objective_matches(body));
  drop_grown_matches(scratch, terms, costs, objective_matches(body));
}

static void inherit(const Setup* s, Coupling* c, PairState* state) {
  if (!s->earlier || !s->earlier->problem.coupling_count) return;
  const Lagrangian* before = &s->earlier->problem;
  const Coupling* same = bsearch(&c->pair, before->couplings, (size_t)before->coupling_count,
                                 sizeof(Coupling), pair_compare);
  if (!same) return;
  const PairState* was = &s->earlier->at.pairs[same - before->couplings];

  for (int k = 0; k < c->count; k++) {
    if (!barrier_acts_on(&was->barrier, k)) continue;
    state->slips[k] = was->slips[k];
    c->cone_multipliers[k] = same->cone_multipliers[k];
    memcpy(c->plane_multipliers, same->plane_multipliers, sizeof c->plane_multipliers);
  }
}

static void couple(const Setup* s, const Pair* pair, bool is_unclamped, Coupling* c,
                   PairState* state) {
  const Scene* scene = s->scene;
  int counts[2] = {0, 0};
  for (int side = pair->is_fixed; side < 2; side++) {
    const int* first = scene->bodies[pair->body[side]].first_vertex + pair->hull[side];
    counts[side] = first[1] - first[0];
  }
  const int count = counts[0] + counts[1];
  *c = (Coupling){
      .pair = *pair,
      .count = count,
      .start = NEW(s->arena, Vec3, count),
      .unknowns = NEW(s->arena, int, count),
      .unit = INFINITY,
      .torque_length = kPlaneTorqueLength * scene->units.noise,
      .cone = pair_friction(scene, pair) * greater(scene->options.cone_share, kAlmConeShare),
      .force_cost = s->continuation.force_cost * (1 + pair_margin(scene, pair).force_cost),
      .cone_multipliers = NEW(s->arena, double, count)};
  for (int k = 0; k < count; k++) {
    const int side = k >= counts[0];
    const BodyUnknowns* own = &s->own->problem.bodies[pair->body[side]];
    const int vertex = own->motion.body->first_vertex[pair->hull[side]] + k - side * counts[0];
    c->start[k] = own->motion.body->vertices[vertex];
    c->unknowns[k] = own->motion.slots[vertex];
    if (own->is_free) c->unit = lesser(c->unit, own->unit);
  }
  const double clamp = pair_clamp(s, pair);
  c->mu = c->unit * clamp * (is_unclamped ? 0.5 / count : kBarrierShare);
  Barrier barrier = {NEW(s->arena, Vec3, count),
                     count,
                     counts[0],
                     is_unclamped ? INFINITY : clamp,
                     pair->is_fixed,
                     pair->origin,
                     {{0, 0, 0}, 0}};
  if (pair->is_fixed)
    barrier.plane = (Plane){pair->plane.normal, height_above(pair->plane, pair->origin)};
  *state = (PairState){.barrier = barrier, .slips = NEW(s->arena, Vec3, count)};
  inherit(s, c, state);
}

bool subproblem_create(Arena* arena, Scene* scene, Continuation continuation,
                       const Subproblem* earlier, Subproblem* own) {
  const int bodies = scene->body_count;
  Setup s = {arena, scene, continuation, earlier, own, NEW(arena, Arena*, bodies)};
  *own = (Subproblem){.range = kLeastRange * scene->units.clearance,
                      .damping = earlier ? earlier->damping : kFirstDamping,
                      .least_damping = kLeastDamping,
                      .small_gain = kSmallGain};
  for (int b = 0; b < bodies; b++)
    own->range = clamp(continuation.clamps[b], own->range, kMostRange * scene->units.clearance);
  bool* is_unclamped;
  Pairs pairs = near_pairs(&s, &is_unclamped);
  Lagrangian* problem = &own->problem;
  *problem = (Lagrangian){scene,
                          NEW(arena, BodyUnknowns, bodies),
                          NEW(arena, Terms, bodies),
                          NEW(arena, Coupling, pairs.count),
                          pairs.count,
                          0,
                          continuation.penalty};
  for (int b = 0; b < bodies; b++) {
    s.arenas[b] = arena_child(arena);
    number_body(&s, pairs, b);
  }
  parallel_for(scene->options.threads, bodies, prepare_body, &s);
  own->at = (Iterate){NEW(arena, Vec3, problem->shape_count), NEW(arena, PairState, pairs.count),
                      arena_alloc(arena, (size_t)bodies, sizeof *own->at.balance), 0};
  for (int p = 0; p < pairs.count; p++)
    couple(&s, &pairs.items[p], is_unclamped[p], &problem->couplings[p], &own->at.pairs[p]);
  return lagrangian_evaluate(problem, &own->at);
}

// The largest share of a step that keeps every vertex in range, and every density positive.
static double longest_share(const Subproblem* s, const Vec3* step) {
  double share = 1;
  for (const BodyUnknowns* own = s->problem.bodies;
       own < s->problem.bodies + s->problem.scene->body_count; own++) {
    const Body* body = own->motion.body;
    for (int v = 0; v < body->vertex_count; v++) {
      Spring place = {0};
      spring_add_anchor(&place, own->motion, anchor_at(v), 1);
      Vec3 from = spring_at(&place, s->at.x), way = spring_at(&place, step);
      if (norm(add_scaled(from, way, share)) <= s->range) continue;
      double along = dot(from, way);
      share = (sqrt(greater(0, square(along) + norm2(way) * (square(s->range) - norm2(from)))) -
               along) /
              norm2(way);
    }
    for (int i = own->first_density; i < own->first_density + body->hull_count; i++) {
      if (s->at.x[i].x + share * step[i].x < -0.5) share = (-0.5 - s->at.x[i].x) / step[i].x;
    }
  }
  return share;
}

int subproblem_minimize(Arena* arena, Subproblem* s, int max_solves) {
  Arena *scratch = arena_child(arena), *arenas[2] = {arena_child(arena), arena_child(arena)};
  int solves = 0, spare = 0;
  for (bool is_done = false; !is_done && solves < max_solves; solves++) {
    Structured system = lagrangian_linearize(scratch, &s->problem, &s->at, s->damping);
    Vec3* step = NEW(scratch, Vec3, system.size);
    int cuts =
        structured_solve(scratch, &system, s->problem.scene->options.threads, step) ? 0 : kMostCuts;
    const double longest = cuts ? 1 : longest_share(s, step);
    for (; cuts < kMostCuts; cuts++) {
      arena_release(arenas[spare]);
      Iterate trial =
          iterate_step(arenas[spare], &s->problem, &s->at, step, longest * pow(0.5, cuts));
      if (!lagrangian_evaluate(&s->problem, &trial) || trial.value >= s->at.value) continue;
      is_done = cuts == 0 && (longest < 1 || s->at.value - trial.value < s->small_gain);
      s->at = trial;
      spare = !spare;
      break;
    }
    s->damping = clamp(s->damping * (cuts          ? pow(2, cuts)
                                     : longest < 1 ? 3
                                                   : 0.4),
                       s->least_damping, kMostDamping);
    arena_release(scratch);
  }
  return solves;
}

// What the hulls gain is taken from all of them in proportion, so that the mass stays.
static void shift_densities(const Vec3* gains, Body* body) {
  const double mass = body_mass(body).mass;
  double mean = 0;
  for (int h = 0; h < body->hull_count; h++)
    mean += gains[h].x * body->densities[h] * body->shares[h].volume / mass;
  for (int h = 0; h < body->hull_count; h++) body->densities[h] *= 1 + gains[h].x - mean;
  body_set_mass(body, mass);
}

bool subproblem_apply(const Subproblem* s, Scene* scene) {
  for (int b = 0; b < scene->body_count; b++) {
    const BodyUnknowns* own = &s->problem.bodies[b];
    Body* body = &scene->bodies[b];
    if (body->is_frozen) continue;
    motion_apply(own->motion, s->at.x, body);
    if (own->is_weighed) shift_densities(s->at.x + own->first_density, body);
    if (!body_rebuild(body)) return false;
  }
  return true;
}
