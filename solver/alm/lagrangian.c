#include "solver/alm/lagrangian.h"

#include "core/parallel.h"
#include "solver/alm/tuning.h"
#include "solver/tuning.h"

void lump_mass(const Vec3* vertices, int count, Vec3 center, double* lumps) {
  Vec3 mean = {0};
  Mat3 scatter = {0};
  for (int i = 0; i < count; i++) mean = add_scaled(mean, vertices[i], 1.0 / count);
  for (int i = 0; i < count; i++)
    scatter = mat_add(scatter, outer(sub(vertices[i], mean), sub(vertices[i], mean)));
  Vec3 lean = mat_apply(mat_inverse(scatter), sub(center, mean));
  for (int i = 0; i < count; i++) lumps[i] = 1.0 / count + dot(lean, sub(vertices[i], mean));
}

// One component of a wrench, as a linear function of a force at a point. Its value is force·along,
// and its gradient with respect to the point is force × turning.
typedef struct {
  Vec3 along, turning;
} WrenchRow;

static WrenchRow body_row(const BodyUnknowns* own, int row, Vec3 point) {
  if (row < 3) return (WrenchRow){scale(unit_axis(row), 1 / own->unit), {0, 0, 0}};
  Vec3 axis = scale(unit_axis(row - 3), 1 / (own->unit * kTorqueLength * own->motion.body->radius));
  return (WrenchRow){cross(axis, sub(point, own->center)), axis};
}

// The plane's rows: the sum of all forces, and their torque about the normal. Normal forces cancel
// by themselves, so this is the friction's balance.
static WrenchRow plane_row(const Coupling* c, const Barrier* barrier, int row, Vec3 point) {
  if (row < 3) return (WrenchRow){scale(unit_axis(row), 1 / c->unit), {0, 0, 0}};
  Vec3 axis = scale(barrier->plane.normal, 1 / (c->unit * c->torque_length));
  return (WrenchRow){cross(axis, sub(point, barrier->origin)), axis};
}

static double cone_excess(const Coupling* c, const PairState* state, int k) {
  return greater(0, norm(state->slips[k]) - c->cone + c->cone_multipliers[k]);
}

static Vec3 force_on(const Coupling* c, const PairState* state, int k) {
  return scale(barrier_force(&state->barrier, k, state->slips[k]), c->mu);
}

typedef struct {
  const Lagrangian* problem;
  Iterate* at;
} Evaluation;

static void evaluate_pair(void* context, int p, Arena* scratch) {
  (void)scratch;
  const Lagrangian* problem = ((Evaluation*)context)->problem;
  const Iterate* at = ((Evaluation*)context)->at;
  const Coupling* c = &problem->couplings[p];
  PairState* state = &at->pairs[p];
  *state = (PairState){.barrier = state->barrier, .slips = state->slips};
  Barrier* barrier = &state->barrier;
  for (int k = 0; k < c->count; k++) barrier->points[k] = add(c->start[k], at->x[c->unknowns[k]]);
  if (!barrier_minimize(barrier)) {
    state->cost = INFINITY;
    return;
  }
  for (int k = 0; k < c->count; k++) {
    const int side = k >= barrier->below;
    const Vec3 force = force_on(c, state, k), point = barrier->points[k];
    state->cost += kSlipCost * norm2(state->slips[k]) +
                   kConePenalty * problem->penalty * square(cone_excess(c, state, k));
    if (norm2(force) == 0) continue;
    state->cost += c->force_cost * norm2(force) / square(c->unit);
    for (int r = 0; r < 6; r++)
      state->wrenches[side][r] +=
          dot(force, body_row(&problem->bodies[c->pair.body[side]], r, point).along);
    for (int r = 0; r < 4 && !barrier->is_fixed; r++)
      state->plane[r] += dot(force, plane_row(c, barrier, r, point).along);
  }
  for (int r = 0; r < 4; r++)
    state->cost += problem->penalty * square(state->plane[r] + c->plane_multipliers[r]);
}

// Adds gravity's part of a body's wrench to `wrench`, and its derivatives, times `factor`, to
// `rows` if given.
static void add_gravity(const Lagrangian* problem, const BodyUnknowns* own, const Vec3* x,
                        double wrench[6], Vec3* const* rows, double factor) {
  const Body* body = own->motion.body;
  for (int h = 0; h < body->hull_count; h++) {
    const Vec3 weight = vec3(
        0, 0, -problem->scene->observation->gravity * body->shares[h].volume * body->densities[h]);
    const int density = own->first_density + h;
    for (int v = body->first_vertex[h]; v < body->first_vertex[h + 1]; v++) {
      Spring place = {.value = body->vertices[v]};
      spring_add_anchor(&place, own->motion, anchor_at(v), 1);
      const Vec3 lump = scale(weight, own->lumps[v]), force = scale(lump, 1 + x[density].x),
                 point = spring_at(&place, x);
      for (int r = 2; r < 5; r++) {
        WrenchRow row_form = body_row(own, r, point);
        // Densities only move weight within the body, so they leave the force of gravity as it is.
        const bool is_torque = r > 2;
        wrench[r] += dot(is_torque ? force : lump, row_form.along);
        if (!rows) continue;
        if (own->is_weighed && is_torque) rows[r][density].x += factor * dot(lump, row_form.along);
        for (int k = 0; k < place.count; k++) {
          rows[r][place.unknown[k]] = add_scaled(
              rows[r][place.unknown[k]], cross(force, row_form.turning), factor * place.factor[k]);
        }
      }
    }
  }
}

bool lagrangian_evaluate(const Lagrangian* problem, Iterate* at) {
  const Scene* scene = problem->scene;
  parallel_for(scene->options.threads, problem->coupling_count, evaluate_pair,
               &(Evaluation){problem, at});
  at->value = 0;
  for (int b = 0; b < scene->body_count; b++) {
    for (int r = 0; r < 6; r++) at->balance[b][r] = 0;
    if (problem->bodies[b].is_free)
      add_gravity(problem, &problem->bodies[b], at->x, at->balance[b], NULL, 0);
    at->value += terms_cost(&problem->terms[b], at->x);
  }
  for (int p = 0; p < problem->coupling_count; p++) {
    at->value += at->pairs[p].cost;
    for (int side = 0; side < 2; side++) {
      int b = problem->couplings[p].pair.body[side];
      for (int r = 0; r < 6 && problem->bodies[b].is_free; r++)
        at->balance[b][r] += at->pairs[p].wrenches[side][r];
    }
  }
  for (int b = 0; b < scene->body_count; b++) {
    for (int r = 0; r < 6; r++)
      at->value += problem->penalty * square(at->balance[b][r] + problem->bodies[b].multipliers[r]);
  }
  return isfinite(at->value);
}

// A pair while it is linearised. Its rows run over the slips, then the positions, of its active
// vertices.
typedef struct {
  const Coupling* coupling;
  const PairState* state;
  int* active;
  int count;
  BarrierSlopes slopes;
  Vec3* row;
} PairRows;

static void clear_row(PairRows* rows) {
  for (int i = 0; i < 2 * rows->count; i++) rows->row[i] = vec3(0, 0, 0);
}

// Adds the derivatives of one wrench component of active vertex `i`'s force.
static void add_force_slopes(PairRows* rows, int i, WrenchRow row_form) {
  const Vec3 along = scale(row_form.along, rows->coupling->mu);
  Vec3* places = rows->row + rows->count;
  rows->row[i] = add(rows->row[i], mat_apply_transposed(rows->slopes.by_slip[i], along));
  for (int j = 0; j < rows->count; j++)
    places[j] =
        add(places[j], mat_apply_transposed(rows->slopes.by_point[i * rows->count + j], along));
  places[i] = add(places[i],
                  cross(force_on(rows->coupling, rows->state, rows->active[i]), row_form.turning));
}

static void add_to_block(PairRows* rows, double* flat, double value, double weight,
                         PairBlock* block) {
  for (int i = 0; i < 6 * rows->count; i++) flat[i] = component(rows->row[i / 3], i % 3);
  dense_add_row(&block->hessian, flat, value, weight);
  clear_row(rows);
}

static void add_plane_rows(const Lagrangian* problem, PairRows* rows, double* flat,
                           PairBlock* block) {
  const Coupling* c = rows->coupling;
  const Barrier* barrier = &rows->state->barrier;
  for (int r = 0; r < 4; r++) {
    Vec3 torque = {0};
    for (int i = 0; i < rows->count; i++) {
      const Vec3 point = barrier->points[rows->active[i]];
      add_force_slopes(rows, i, plane_row(c, barrier, r, point));
      torque = add_scaled(
          torque, cross(sub(point, barrier->origin), force_on(c, rows->state, rows->active[i])),
          1 / (c->unit * c->torque_length));
    }
    for (int j = 0; j < rows->count && r == 3; j++) {
      rows->row[rows->count + j] =
          add(rows->row[rows->count + j], mat_apply_transposed(rows->slopes.normal[j], torque));
    }
    add_to_block(rows, flat, rows->state->plane[r] + c->plane_multipliers[r], problem->penalty,
                 block);
  }
}

static void add_vertex_rows(const Lagrangian* problem, PairRows* rows, int i, double damping,
                            double* flat, PairBlock* block) {
  const Coupling* c = rows->coupling;
  const int k = rows->active[i];
  const Vec3 slip = rows->state->slips[k], force = force_on(c, rows->state, k);
  for (int axis = 0; axis < 3; axis++) {
    add_force_slopes(rows, i, (WrenchRow){scale(unit_axis(axis), 1 / c->unit), {0, 0, 0}});
    add_to_block(rows, flat, component(force, axis) / c->unit, c->force_cost, block);
    dense_add_prior(&block->hessian, 3 * i + axis, component(slip, axis), kSlipCost);
    // Adds the curvature of the cone's surface, which the Gauss–Newton row lacks.
    double wall = kConePenalty * problem->penalty * cone_excess(c, rows->state, k) /
                  greater(norm(slip), 1e-3);
    dense_add_prior(&block->hessian, 3 * i + axis, 0, damping / square(kSlipStep) + wall);
  }
  if (cone_excess(c, rows->state, k) == 0) return;
  rows->row[i] = normalize(slip);
  add_to_block(rows, flat, cone_excess(c, rows->state, k), kConePenalty * problem->penalty, block);
}

typedef struct {
  const Lagrangian* problem;
  Structured* system;
  PairRows* rows;   // per block
  Vec3** wrenches;  // per block: twelve rows
  double damping;
} Linearization;

static void linearize_pair(void* context, int index, Arena* scratch) {
  const Linearization* l = context;
  PairRows* rows = &l->rows[index];
  PairBlock* block = &l->system->pairs[index];
  const Barrier* barrier = &rows->state->barrier;
  rows->slopes = barrier_slopes(scratch, barrier, rows->state->slips, rows->active, rows->count);
  for (int r = 0; r < 12; r++) {
    rows->row = l->wrenches[index] + (size_t)r * 2 * (size_t)rows->count;
    for (int i = 0; i < rows->count; i++) {
      const int k = rows->active[i], side = k >= barrier->below;
      if (side == r / 6)
        add_force_slopes(rows, i,
                         body_row(&l->problem->bodies[rows->coupling->pair.body[side]], r % 6,
                                  barrier->points[k]));
    }
  }
  rows->row = NEW(scratch, Vec3, 2 * rows->count);
  double* flat = NEW(scratch, double, 6 * rows->count);
  if (!barrier->is_fixed) add_plane_rows(l->problem, rows, flat, block);
  for (int i = 0; i < rows->count; i++)
    add_vertex_rows(l->problem, rows, i, l->damping, flat, block);
}

// Gives each vertex that feels a barrier a friction unknown, in the order of iterate_step.
static void number_pairs(Arena* arena, const Iterate* at, Linearization* l) {
  Structured* system = l->system;
  for (int p = 0; p < l->problem->coupling_count; p++) {
    const Coupling* c = &l->problem->couplings[p];
    PairRows rows = {.coupling = c, .state = &at->pairs[p], .active = NEW(arena, int, c->count)};
    int* vertices = NEW(arena, int, c->count);
    for (int k = 0; k < c->count; k++) {
      if (!barrier_acts_on(&rows.state->barrier, k)) continue;
      vertices[rows.count] = c->unknowns[k];
      rows.active[rows.count++] = k;
    }
    if (!rows.count) continue;
    l->rows[system->pair_count] = rows;
    l->wrenches[system->pair_count] = NEW(arena, Vec3, 24 * rows.count);
    system->pairs[system->pair_count++] =
        (PairBlock){rows.count, system->size, vertices, dense_create(arena, 6 * rows.count)};
    system->size += rows.count;
  }
}

// Moves a pair's gradient and its parts of the balance rows into the whole system.
static void merge_pair(const Linearization* l, int index, double root) {
  const PairBlock* block = &l->system->pairs[index];
  for (int i = 0; i < 2 * block->count; i++) {
    const int unknown = pair_block_unknown(block, i);
    const double* downhill = block->hessian.vector + 3 * (size_t)i;
    l->system->gradient[unknown] =
        sub(l->system->gradient[unknown], vec3(downhill[0], downhill[1], downhill[2]));
    for (int r = 0; r < 12; r++) {
      int b = l->rows[index].coupling->pair.body[r / 6];
      if (!l->problem->bodies[b].is_free) continue;
      Vec3* slope = &l->system->rows[6 * b + r % 6][unknown];
      *slope = add_scaled(*slope, l->wrenches[index][r * 2 * block->count + i], root);
    }
  }
}

Structured lagrangian_linearize(Arena* arena, const Lagrangian* problem, const Iterate* at,
                                double damping) {
  const int bodies = problem->scene->body_count, pairs = problem->coupling_count;
  const double root = sqrt(problem->penalty);
  Structured system = {.shape_count = problem->shape_count,
                       .size = problem->shape_count,
                       .shapes = sparse_create(arena, problem->shape_count, 0),
                       .pairs = NEW(arena, PairBlock, pairs),
                       .rows = NEW(arena, Vec3*, 6 * bodies),
                       .values = NEW(arena, double, 6 * bodies),
                       .row_count = 6 * bodies};
  Linearization l = {problem, &system, NEW(arena, PairRows, pairs), NEW(arena, Vec3*, pairs),
                     damping};
  number_pairs(arena, at, &l);
  parallel_for(problem->scene->options.threads, system.pair_count, linearize_pair, &l);

  system.gradient = NEW(arena, Vec3, system.size);
  for (int i = 0; i < system.shape_count; i++)
    sparse_add(
        system.shapes, i, i,
        mat_scale(mat_identity(), damping / square(kShapeStep * problem->scene->units.noise)));
  for (int b = 0; b < bodies; b++) {
    const BodyUnknowns* own = &problem->bodies[b];
    terms_linearize(&problem->terms[b], at->x, system.shapes, system.gradient);
    for (int r = 0; r < 6; r++) {
      system.rows[6 * b + r] = NEW(arena, Vec3, system.size);
      system.values[6 * b + r] = root * (at->balance[b][r] + own->multipliers[r]);
    }
    if (own->is_free)
      add_gravity(problem, own, at->x, (double[6]){0}, system.rows + 6 * (size_t)b, root);
  }
  for (int index = 0; index < system.pair_count; index++) merge_pair(&l, index, root);
  return system;
}

Iterate iterate_step(Arena* arena, const Lagrangian* problem, const Iterate* from, const Vec3* step,
                     double t) {
  Iterate to = {COPY(arena, Vec3, from->x, problem->shape_count),
                COPY(arena, PairState, from->pairs, problem->coupling_count),
                arena_alloc(arena, (size_t)problem->scene->body_count, sizeof *to.balance),
                INFINITY};
  int unknown = 0;
  for (; unknown < problem->shape_count; unknown++)
    to.x[unknown] = add_scaled(to.x[unknown], step[unknown], t);
  for (int p = 0; p < problem->coupling_count; p++) {
    PairState* state = &to.pairs[p];
    const int count = state->barrier.count;
    state->slips = COPY(arena, Vec3, state->slips, count);
    for (int k = 0; k < count; k++) {
      if (barrier_acts_on(&state->barrier, k))
        state->slips[k] = add_scaled(state->slips[k], step[unknown++], t);
    }
    state->barrier.points = NEW(arena, Vec3, count);
  }
  return to;
}

void lagrangian_residuals(const Lagrangian* problem, const Iterate* at, double* residuals) {
  for (int b = 0; b < problem->scene->body_count; b++) {
    double sum = 0;
    for (int r = 0; r < 6; r++) sum += square(at->balance[b][r]);
    residuals[b] = sqrt(sum);
  }
  for (int p = 0; p < problem->coupling_count; p++) {
    const Coupling* c = &problem->couplings[p];
    const PairState* state = &at->pairs[p];
    double worst = 0;
    for (int r = 0; r < 4; r++) worst = greater(worst, fabs(state->plane[r]));
    for (int k = 0; k < c->count; k++) {
      double load = c->mu * norm(barrier_force(&state->barrier, k, vec3(0, 0, 0))) / c->unit;
      worst = greater(worst, load * (norm(state->slips[k]) - c->cone));
    }
    for (int side = 0; side < 2; side++) {
      int b = c->pair.body[side];
      if (problem->bodies[b].is_free) residuals[b] = greater(residuals[b], worst);
    }
  }
}

void lagrangian_update(Lagrangian* problem, const Iterate* at, double next_penalty) {
  const double kept = problem->penalty / next_penalty;
  for (int b = 0; b < problem->scene->body_count; b++) {
    double* multipliers = problem->bodies[b].multipliers;
    for (int r = 0; r < 6; r++)
      multipliers[r] =
          kept * clamp(multipliers[r] + at->balance[b][r], -kMostMultiplier, kMostMultiplier);
  }
  for (int p = 0; p < problem->coupling_count; p++) {
    Coupling* c = &problem->couplings[p];
    for (int r = 0; r < 4; r++)
      c->plane_multipliers[r] = kept * clamp(c->plane_multipliers[r] + at->pairs[p].plane[r],
                                             -kMostMultiplier, kMostMultiplier);
    for (int k = 0; k < c->count; k++)
      c->cone_multipliers[k] = kept * lesser(cone_excess(c, &at->pairs[p], k), kMostMultiplier);
  }
  problem->penalty = next_penalty;
}
