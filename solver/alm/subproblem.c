#include "solver/alm/subproblem.h"

#include <string.h>

#include "core/parallel.h"
#include "solver/alm/tuning.h"
#include "solver/tuning.h"

typedef struct {
  const Subproblem* s;
  Scene* scene;
  Arena** arenas;  // per body of the island
  bool has_objective;
  bool* failed;
} BodyWork;

static BodyUnknowns* unknowns_of(const Subproblem* s, int body) {
  for (int i = 0; i < s->island.bodies.count; i++)
    if (s->island.bodies.items[i] == body) return &s->problem.bodies[i];
  return NULL;
}

// The vertices of a fixed plane's hull take no part.
static Coupling couple(const Subproblem* s, const Pair* pair) {
  const Scene* scene = s->problem.scene;
  Coupling c = {
      .pair = *pair,
      .tile = -1,
      .usual_clamp = clamp_factor(pair) * kFirstClamp * scene->units.noise,
      .torque_length = kPlaneTorqueLength * scene->units.noise,
      .cone = pair_friction(scene, pair) * greater(scene->options.cone_share, kAlmConeShare),
      .force_cost = kForceCost * (1 + pair_margin(scene, pair).force_cost)};
  for (int side = pair->is_fixed; side < 2; side++) {
    const Body* body = &scene->bodies[pair->body[side]];
    const int* first = body->first_vertex + pair->hull[side];
    c.sides[side] = unknowns_of(s, pair->body[side]);
    c.first_vertex[side] = first[0];
    c.start[side] = body->vertices + first[0];
    c.below = c.count;
    c.count += first[1] - first[0];
  }
  return c;
}

// Frees the vertices that feel the barrier, or soon may.
static void free_near_vertices(const Coupling* c, const Barrier* barrier) {
  const Vec3 normal = normalize(barrier->plane.normal);
  for (int k = 0; k < c->count; k++) {
    const int side = k >= c->below;
    const double height = height_above(barrier->plane, sub(barrier->points[k], barrier->origin));
    if (c->sides[side] && fabs(height) < kLooseHeight * barrier->clamp)
      freedom_allow(&c->sides[side]->freedoms[coupling_vertex(c, k)], normal);
  }
}

static PairState first_state(Arena* arena, const Coupling* c, const PairMemory* memory) {
  const Pair* pair = &c->pair;
  Barrier barrier = {.points = NEW_UNSET(arena, Vec3, c->count),
                     .count = c->count,
                     .below = c->below,
                     .clamp = clamp_factor(pair) * memory->clamp,
                     .is_fixed = pair->is_fixed,
                     .origin = pair->origin};
  for (int k = 0; k < c->count; k++)
    barrier.points[k] = k < c->below ? c->start[0][k] : c->start[1][k - c->below];
  if (pair->is_fixed)
    barrier.plane = (Plane){pair->plane.normal, height_above(pair->plane, pair->origin)};
  barrier_minimize(&barrier);
  return (PairState){.barrier = barrier};
}

// Where the slips of a coupling's vertices are kept: those of the second hull come last.
static Vec3* kept_slips(const Scene* scene, const PairMemory* memory) {
  const int* first = scene->bodies[memory->pair.body[0]].first_vertex + memory->pair.hull[0];
  return memory->slips + (memory->pair.is_fixed ? first[1] - first[0] : 0);
}

static void build_body(void* context, int i, Arena* scratch) {
  const BodyWork* work = context;
  const int b = work->s->island.bodies.items[i];
  const BodyMemory* memory = &work->s->memories[b];
  Body* body = &work->scene->bodies[b];
  BodyUnknowns* own = &work->s->problem.bodies[i];
  body_weigh(body, scratch);
  own->center = body_mass(body).center;
  own->unit = body_force_unit(body, body_mass(body).mass * work->scene->observation->gravity);
  if (work->has_objective)
    unknowns_match(work->arenas[i], scratch, work->scene,
                   memory->is_matched ? memory->match_costs : NULL, own);
  unknowns_build(work->arenas[i], scratch, work->scene, own);
}

// Gives each row its tile and its multipliers.
static void place_rows(Arena* arena, Subproblem* s) {
  Lagrangian* problem = &s->problem;
  for (Coupling* c = problem->couplings; c < problem->couplings + problem->coupling_count; c++)
    if (!c->pair.is_fixed) c->tile = problem->size++;
  problem->is_row = NEW(arena, bool, problem->size);
  problem->multipliers = NEW(arena, Quad, problem->size);
  for (int i = 0; i < 2 * problem->body_count; i++) {
    const int tile = problem->bodies[i / 2].first + TILE_FORCE + i % 2;
    problem->is_row[tile] = true;
    problem->multipliers[tile] =
        s->memories[s->island.bodies.items[i / 2]].multipliers[i % 2] / problem->penalty;
  }
  for (int p = 0; p < problem->coupling_count; p++) {
    const int tile = problem->couplings[p].tile;
    if (tile < 0) continue;
    problem->is_row[tile] = true;
    problem->multipliers[tile] = s->island.pairs.items[p]->multipliers / problem->penalty;
  }
}

Subproblem subproblem_create(Arena* arena, const AlmMemory* memory, AlmIsland island,
                             double penalty, bool has_objective) {
  Scene* scene = memory->scene;
  const int bodies = island.bodies.count, pairs = island.pairs.count;
  Subproblem s = {island,
                  memory->bodies,
                  {.scene = scene,
                   .bodies = NEW(arena, BodyUnknowns, bodies),
                   .couplings = NEW(arena, Coupling, pairs),
                   .body_count = bodies,
                   .coupling_count = pairs,
                   .penalty = penalty},
                  {.pairs = NEW(arena, PairState, pairs)}};
  Lagrangian* problem = &s.problem;
  BodyWork work = {&s, scene, NEW(arena, Arena*, bodies), has_objective, NULL};
  for (int i = 0; i < bodies; i++) {
    const Body* body = &scene->bodies[island.bodies.items[i]];
    problem->bodies[i] = (BodyUnknowns){.body = body,
                                        .freedoms = NEW(arena, Freedom, body->vertex_count),
                                        .is_free = is_free(scene, island.bodies.items[i])};
    work.arenas[i] = arena_child(arena);
  }
  // 1. Find the planes, and from them the unknowns.
  for (int p = 0; p < pairs; p++) {
    const PairMemory* kept = island.pairs.items[p];
    const Coupling* c = &problem->couplings[p];
    problem->couplings[p] = couple(&s, &kept->pair);
    s.at.pairs[p] = first_state(arena, c, kept);
    s.at.pairs[p].slips = COPY(arena, Vec3, kept_slips(scene, kept), c->count);
    if (has_objective) free_near_vertices(c, &s.at.pairs[p].barrier);
  }
  for (BodyUnknowns* own = problem->bodies; own < problem->bodies + bodies; own++) {
    unknowns_number(arena, own, problem->size);
    problem->size += own->size;
  }
  place_rows(arena, &s);
  // 2. Weigh the bodies and match their points.
  parallel_for(scene->options.threads, bodies, build_body, &work);
  for (Coupling* c = problem->couplings; c < problem->couplings + pairs; c++) {
    c->unit = INFINITY;
    for (int side = 0; side < 2; side++)
      if (c->sides[side] && c->sides[side]->is_free)
        c->unit = lesser(c->unit, c->sides[side]->unit);
  }
  s.at.x = NEW(arena, Quad, problem->size);
  s.at.values = NEW(arena, Quad, problem->size);
  lagrangian_evaluate(problem, &s.at);
  return s;
}

void subproblem_note_residuals(Arena* scratch, const Subproblem* s) {
  double* sizes = NEW(scratch, double, s->problem.body_count);
  lagrangian_row_sizes(&s->problem, s->at.values, sizes);
  for (int i = 0; i < s->problem.body_count; i++)
    s->memories[s->island.bodies.items[i]].residual = sizes[i];
}

static void apply_to_body(void* context, int i, Arena* scratch) {
  const BodyWork* work = context;
  const Lagrangian* problem = &work->s->problem;
  const int b = work->s->island.bodies.items[i];
  BodyMemory* memory = &work->s->memories[b];
  work->failed[i] = !unknowns_apply(scratch, &problem->bodies[i], work->s->at.x,
                                    &work->scene->bodies[b], memory->match_costs);
  memory->is_matched = true;
  for (int k = 0; k < 2; k++) {
    memory->multipliers[k] =
        problem->penalty * problem->multipliers[problem->bodies[i].first + TILE_FORCE + k];
  }
}

bool subproblem_apply(Arena* scratch, const Subproblem* s, Scene* scene) {
  const Lagrangian* problem = &s->problem;
  for (int p = 0; p < problem->coupling_count; p++) {
    const Coupling* c = &problem->couplings[p];
    const PairState* state = &s->at.pairs[p];
    PairMemory* memory = s->island.pairs.items[p];
    memory->clamp = state->barrier.clamp / clamp_factor(&c->pair);
    memory->multipliers = (Quad){0};
    if (c->tile >= 0) memory->multipliers = problem->penalty * problem->multipliers[c->tile];
    memcpy(kept_slips(scene, memory), state->slips, (size_t)c->count * sizeof(Vec3));
  }
  BodyWork work = {.s = s, .scene = scene, .failed = NEW(scratch, bool, problem->body_count)};
  parallel_for(scene->options.threads, problem->body_count, apply_to_body, &work);
  return !memchr(work.failed, true, (size_t)problem->body_count);
}
