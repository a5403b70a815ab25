#include "solver/alm/lagrangian.h"

#include <string.h>

#include "core/parallel.h"
#include "solver/alm/tuning.h"

// Pairs are so small that a task takes this many.
enum { PAIRS_PER_TASK = 8 };

static int task_count(const Lagrangian* problem) {
  return (problem->coupling_count + PAIRS_PER_TASK - 1) / PAIRS_PER_TASK;
}

static int task_end(const Lagrangian* problem, int task) {
  return imin(problem->coupling_count, (task + 1) * PAIRS_PER_TASK);
}

static double quad_dot(const Quad* a, const Quad* b) {
  const Quad terms = *a * *b;
  return terms[0] + terms[1] + terms[2] + terms[3];
}

Iterate iterate_copy(Arena* arena, const Lagrangian* problem, const Iterate* from) {
  Iterate to = {COPY(arena, Quad, from->x, problem->size),
                COPY(arena, PairState, from->pairs, problem->coupling_count),
                COPY(arena, Quad, from->values, problem->size), from->cost};
  for (PairState* state = to.pairs; state < to.pairs + problem->coupling_count; state++) {
    state->slips = COPY(arena, Vec3, state->slips, state->barrier.count);
    state->barrier.points = COPY(arena, Vec3, state->barrier.points, state->barrier.count);
  }
  return to;
}

typedef struct {
  const Lagrangian* problem;
  Iterate* at;
} Evaluation;

static void evaluate_pairs(void* context, int task, Arena* scratch) {
  (void)scratch;
  const Evaluation* e = context;
  for (int p = task * PAIRS_PER_TASK; p < task_end(e->problem, task); p++)
    coupling_evaluate(&e->problem->couplings[p], e->at->x, &e->at->pairs[p]);
}

void lagrangian_evaluate(const Lagrangian* problem, Iterate* at) {
  parallel_for(problem->scene->options.threads, task_count(problem), evaluate_pairs,
               &(Evaluation){problem, at});
  at->cost = 0;
  for (const BodyUnknowns* own = problem->bodies; own < problem->bodies + problem->body_count;
       own++) {
    memcpy(at->values + own->first, own->values, (size_t)own->size * sizeof(Quad));
    tiles_multiply(own->entries, at->x, at->values);
    for (int i = 0; i < own->size; i++) {
      const Quad sum = own->values[i] + at->values[own->first + i];
      at->cost += quad_dot(&at->x[own->first + i], &sum);
    }
  }
  for (int p = 0; p < problem->coupling_count; p++) {
    const Coupling* c = &problem->couplings[p];
    const PairState* state = &at->pairs[p];
    at->cost += state->cost;
    for (int i = 0; i < TILE_PLANE; i++)
      if (c->sides[i / 2])
        at->values[c->sides[i / 2]->first + TILE_FORCE + i % 2] += state->rows[i];
    if (c->tile >= 0) at->values[c->tile] = state->rows[TILE_PLANE];
  }
}

double lagrangian_value(const Lagrangian* problem, const Iterate* at) {
  double value = at->cost;
  for (int i = 0; i < problem->size; i++) {
    const Quad shifted = at->values[i] + problem->multipliers[i];
    if (problem->is_row[i]) value += problem->penalty * quad_dot(&shifted, &shifted);
  }
  return value;
}

void lagrangian_row_sizes(const Lagrangian* problem, const Quad* rows, double* sizes) {
  for (int b = 0; b < problem->body_count; b++) {
    const Quad* own = rows + problem->bodies[b].first + TILE_FORCE;
    sizes[b] = sqrt(quad_dot(own, own) + quad_dot(own + 1, own + 1));
  }
  for (const Coupling* c = problem->couplings; c < problem->couplings + problem->coupling_count;
       c++) {
    for (int side = 0; side < 2 && c->tile >= 0; side++) {
      if (!c->sides[side] || !c->sides[side]->is_free) continue;
      double* size = &sizes[c->sides[side] - problem->bodies];
      *size = greater(*size, sqrt(quad_dot(&rows[c->tile], &rows[c->tile])));
    }
  }
}

typedef struct {
  const Lagrangian* problem;
  const Iterate* at;
  const double* dampings;
  Step* step;
  Arena** arenas;  // per task
} Linearization;

static void linearize_pairs(void* context, int task, Arena* scratch) {
  const Linearization* l = context;
  const Arena mark = *scratch;
  for (int p = task * PAIRS_PER_TASK; p < task_end(l->problem, task); p++) {
    const Coupling* c = &l->problem->couplings[p];
    if (!l->at->pairs[p].is_felt) continue;
    double damping = 0;
    for (int side = 0; side < 2; side++)
      if (c->sides[side])
        damping = greater(damping, l->dampings[c->sides[side] - l->problem->bodies]);
    l->step->pairs[p] =
        pair_system_create(l->arenas[task], scratch, c, &l->at->pairs[p],
                           l->step->widenings ? &l->step->widenings[p] : NULL, damping);
    arena_rewind(scratch, mark);
  }
}

// The dampings, and −1/ρ in the rows.
static TileEntries diagonal_of(Arena* arena, const Lagrangian* problem, const double* dampings) {
  TileEntries entries = {NEW(arena, TileEntry, problem->size), problem->size, problem->size};
  const BodyUnknowns* own = problem->bodies;
  for (int i = 0; i < problem->size; i++) {
    Quad diagonal = -1 / problem->penalty + (Quad){0};
    if (!problem->is_row[i]) {
      own += i == own->first + own->size;
      const double damping = dampings[own - problem->bodies],
                   weight = damping / square(kShapeStep * problem->scene->units.noise),
                   turning = square(own->body->radius) / 4;
      const int place = i - own->first;
      diagonal = place < TILE_FORCE ? kMapDamping * weight * (Quad){1, turning, turning, turning}
                 : place < TILE_DENSITIES + (own->body->hull_count + 3) / 4
                     ? kMapDamping * damping + (Quad){0}
                     : weight + (Quad){0};
    }
    entries.items[i].row = entries.items[i].column = i;
    for (int r = 0; r < 4; r++) entries.items[i].tile.rows[r][r] = diagonal[r];
  }
  return entries;
}

Step lagrangian_linearize(Arena* arena, const Lagrangian* problem, const Iterate* at,
                          const double* dampings, const double* widenings) {
  Step step = {.parts = NEW(arena, TileEntries, 1 + problem->body_count + problem->coupling_count),
               .x = NEW(arena, Quad, problem->size),
               .pairs = NEW(arena, PairSystem, problem->coupling_count),
               .widenings = widenings};
  Linearization l = {problem, at, dampings, &step, NEW(arena, Arena*, task_count(problem))};
  for (int task = 0; task < task_count(problem); task++) l.arenas[task] = arena_child(arena);
  parallel_for(problem->scene->options.threads, task_count(problem), linearize_pairs, &l);

  step.parts[step.part_count++] = diagonal_of(arena, problem, dampings);
  for (int b = 0; b < problem->body_count; b++)
    step.parts[step.part_count++] = problem->bodies[b].entries;
  for (int i = 0; i < problem->size && !widenings; i++)
    step.x[i] = -(at->values[i] + problem->multipliers[i]);
  for (const PairSystem* pair = step.pairs; pair < step.pairs + problem->coupling_count; pair++) {
    step.parts[step.part_count++] = pair->entries;
    for (int i = 0; i < pair->count; i++)
      if (pair->places[i] >= 0) step.x[pair->places[i]] -= pair->values[i];
  }
  return step;
}

bool step_solve(Arena* arena, const Lagrangian* problem, Step* step) {
  step->factor = tiles_factorize(arena, step->parts, step->part_count, problem->size);
  if (step->factor) tiles_solve(step->factor, step->x);
  return step->factor;
}

void iterate_advance(const Lagrangian* problem, const Iterate* from, const Step* step, double t,
                     Iterate* to) {
  for (int i = 0; i < problem->size; i++)
    if (!problem->is_row[i]) to->x[i] = from->x[i] + t * step->x[i];
  for (int p = 0; p < problem->coupling_count; p++) {
    const PairState* was = &from->pairs[p];
    PairState* state = &to->pairs[p];
    state->barrier.plane = was->barrier.plane;
    state->barrier.clamp = was->barrier.clamp * (step->widenings ? 1 + t * step->widenings[p] : 1);
    memcpy(state->slips, was->slips, (size_t)was->barrier.count * sizeof(Vec3));
    if (was->is_felt)
      pair_system_slip(&problem->couplings[p], &step->pairs[p], step->x, t, state->slips);
  }
  lagrangian_evaluate(problem, to);
}
