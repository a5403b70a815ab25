#include "solver/alm/pair_system.h"

#include "core/kernel.h"

// A vertex that feels the barrier.
typedef struct {
  int k, side;
  Repulsion repulsion;
  Vec3 rest;
  const Freedom* freedom;  // NULL in a frozen body
  int column;              // of its first own unknown
  Vec3 drift;  // the move that would change its load as much as the change of the clamp does
} Felt;

// The element's tiles are both maps, the vertices' own unknowns, the drift, and the pair's rows.
// The drift is treated as an unknown whose value is 1.
typedef struct {
  const Coupling* c;
  const PairState* state;
  Element element;
  double mu;
  int drift;  // its tile

  // With π = (n, d), each of these has four rows over the tiles up to the drift.
  Quad* follow;    // the slopes of π
  Quad* crossing;  // the Hessian between π and the unknowns, as if π were free
  // The same for the rest.
  Tile plane_hessian;
  Quad plane_gradient, plane_slopes[4 * PAIR_ROW_TILES];
} Linearizer;

static inline void add_slopes(const Linearizer* l, const Felt* v, Vec3 along, Quad* row) {
  if (v->freedom)
    add_move_slopes(v->rest, v->freedom, along, row + 3 * (size_t)v->side,
                    (double*)row + v->column);
  row[l->drift][0] += dot(along, v->drift);
}

static inline Quad* pair_row(const Linearizer* l, int place) {
  return element_row(&l->element, 4 * (l->drift + 1) + place);
}

// Lists the vertices, and in `system->places` the tiles of their unknowns.
static int list_felt(const Coupling* c, const Barrier* barrier, double widening, Felt* felt,
                     PairSystem* system) {
  for (int i = 0; i < 6; i++)
    system->places[system->count++] = c->sides[i / 3] ? c->sides[i / 3]->first + i % 3 : -1;
  int count = 0;
  for (int k = 0; k < c->count; k++) {
    Felt v = {.k = k, .side = k >= c->below, .repulsion = barrier_repulsion(barrier, k)};
    if (v.repulsion.push == 0) continue;
    // A load stays if its height changes as the clamp does, but for the part of that which μ does
    // not follow.
    double lag = height_above(barrier->plane, sub(barrier->points[k], barrier->origin));
    if (barrier->clamp > kClampSlack * c->usual_clamp)
      lag -= v.repulsion.push / (2 * v.repulsion.stiffness);
    v.drift = scale(barrier->plane.normal, -widening * lag / norm2(barrier->plane.normal));
    const BodyUnknowns* own = c->sides[v.side];
    if (own) {
      v.rest = own->body->rest[coupling_vertex(c, k)];
      v.freedom = &own->freedoms[coupling_vertex(c, k)];
      for (int i = 0; i < v.freedom->count; i++) {
        const int unknown = v.freedom->first + i, tile = own->first + unknown / 4;
        if (system->places[system->count - 1] != tile) system->places[system->count++] = tile;
        if (i == 0) v.column = 4 * (system->count - 1) + unknown % 4;
      }
    }
    felt[count++] = v;
  }
  return count;
}

// The cost, as a function of the vertex's height n·X + d.
VECTOR_KERNEL static void add_load_cost(Linearizer* l, const Felt* v, double damping) {
  const Barrier* barrier = &l->state->barrier;
  const Vec3 normal = barrier->plane.normal, p = sub(barrier->points[v->k], barrier->origin);
  const Quad lever = {p.x, p.y, p.z, 1};
  const double load = l->mu * fabs(v->repulsion.push),
               rate = (v->side ? -1 : 1) * l->mu * v->repulsion.stiffness,
               slope =
                   rate * (l->c->force_cost * load + slip_cost(l->c, l->state->slips[v->k]) / 2),
               weight = l->c->force_cost * square(rate) + damping * fabs(rate) / barrier->clamp;
  const Element* e = &l->element;
  add_slopes(l, v, scale(normal, slope), e->vector);
  l->plane_gradient += slope * lever;
  for (int i = 0; i < 4 && !barrier->is_fixed; i++) {
    add_slopes(l, v, scale(normal, weight * lever[i]), l->crossing + (size_t)i * (size_t)e->count);
    l->plane_hessian.rows[i] += weight * lever[i] * lever;
  }
  add_slopes(l, v, scale(normal, weight * dot(normal, v->drift)), element_row(e, 4 * l->drift));
  if (!v->freedom) return;
  const Quad shares = {1, v->rest.x, v->rest.y, v->rest.z};
  for (int i = 0; i < 12; i++) {
    add_slopes(l, v, scale(normal, weight * component(normal, i / 4) * shares[i % 4]),
               element_row(e, 12 * v->side + i));
  }
  for (int i = 0; i < v->freedom->count; i++) {
    add_slopes(l, v, scale(normal, weight * dot(normal, v->freedom->directions[i])),
               element_row(e, v->column + i));
  }
}

// Adds the slopes of the vertex's rows, and returns those by its slip in `by_slip`.
VECTOR_KERNEL static void add_row_slopes(Linearizer* l, const Felt* v, Vec3* by_slip) {
  const Barrier* barrier = &l->state->barrier;
  const double mu = l->mu * l->c->unit, push = mu * v->repulsion.push;
  const Vec3 normal = barrier->plane.normal, p = sub(barrier->points[v->k], barrier->origin),
             slip = l->state->slips[v->k], direction = force_direction(l->state, v->k),
             force = scale(direction, push);
  for (int r = 0; r < VERTEX_ROWS; r++) {
    by_slip[r] = vec3(0, 0, 0);
    if (!has_row(l->c, v->side, r)) continue;
    const WrenchRow row = wrench_row(l->c, barrier, v->k, r);
    const double by_height = -mu * v->repulsion.stiffness * dot(direction, row.along);
    const int place = row_place(v->side, r);
    add_slopes(l, v, add_scaled(cross(force, row.turning), normal, by_height), pair_row(l, place));
    Vec3 by_normal = add_scaled(scale(p, by_height), add(row.along, cross(slip, row.along)), push);
    if (r == VERTEX_ROWS - 1)
      by_normal = add_scaled(by_normal, cross(p, force), 1 / (l->c->unit * l->c->torque_length));
    l->plane_slopes[place] += (Quad){by_normal.x, by_normal.y, by_normal.z, by_height};
    by_slip[r] = scale(cross(row.along, normal), push);
  }
}

// The slip touches nothing but the vertex's rows, so its Schur complement only softens those.
static SlipChange eliminate_slip(Linearizer* l, const Felt* v, const Vec3* by_slip,
                                 double damping) {
  const Vec3 slip = l->state->slips[v->k];
  const double load = l->mu * fabs(v->repulsion.push), room = cone_room(l->c, slip),
               across = kSlipCost / room + damping * kSlipDamping,
               radial = 2 * kSlipCost / square(room * l->c->cone);
  const Mat3 inverse = mat_scale(
      mat_add(mat_identity(), outer(scale(slip, -radial / (across + radial * norm2(slip))), slip)),
      1 / (load * across));
  SlipChange change = {.vertex = v->k,
                       .rest = mat_apply(inverse, scale(slip, -kSlipCost * load / room))};
  for (int r = 0; r < VERTEX_ROWS; r++) change.slopes[r] = mat_apply(inverse, by_slip[r]);
  for (int r = 0; r < VERTEX_ROWS; r++) {
    const int place = row_place(v->side, r);
    double* row = (double*)(pair_row(l, place) + l->drift + 1);
    ((double*)(l->element.vector + l->drift + 1))[place] += dot(by_slip[r], change.rest);
    for (int s = 0; s < VERTEX_ROWS; s++)
      row[row_place(v->side, s)] -= dot(by_slip[r], change.slopes[s]);
  }
  return change;
}

// Adds to `count` tiles of a row the sum of four `rows`, each times its factor.
static inline void add_combination(const Quad* rows, size_t stride, const Quad* factors, int count,
                                   Quad* sum) {
  const Quad f = *factors;
  for (const Quad* row = rows; row < rows + count; row++)
    *sum++ +=
        (f[0] * row[0] + f[1] * row[stride]) + (f[2] * row[2 * stride] + f[3] * row[3 * stride]);
}

// Puts the plane's slopes G in the place of its change. The Hessian gains NᵀG + GᵀN, where N is
// `crossing` and half of the plane's own Hessian times G.
VECTOR_KERNEL static void eliminate_plane(Linearizer* l) {
  const size_t stride = (size_t)l->element.count;
  const int tiles = l->drift + 1;
  for (int i = 0; i < 4; i++) {
    const Quad half = 0.5 * l->plane_hessian.rows[i];
    add_combination(l->follow, stride, &half, tiles, l->crossing + (size_t)i * stride);
  }
  add_combination(l->follow, stride, &l->plane_gradient, tiles, l->element.vector);
  for (int place = 0; place < 4 * PAIR_ROW_TILES; place++)
    add_combination(l->follow, stride, &l->plane_slopes[place], tiles, pair_row(l, place));
  for (int i = 0; i < 4 * tiles; i++) {
    Quad g, n;
    for (size_t k = 0; k < 4; k++) {
      g[k] = ((const double*)(l->follow + k * stride))[i];
      n[k] = ((const double*)(l->crossing + k * stride))[i];
    }
    add_combination(l->follow, stride, &n, i / 4 + 1, element_row(&l->element, i));
    add_combination(l->crossing, stride, &g, i / 4 + 1, element_row(&l->element, i));
  }
}

PairSystem pair_system_create(Arena* arena, Arena* scratch, const Coupling* c,
                              const PairState* state, const double* widening, double damping) {
  const Barrier* barrier = &state->barrier;
  PairSystem system = {.places = NEW(arena, int, 7 + 2 * c->count + PAIR_ROW_TILES)};
  Felt* felt = NEW(scratch, Felt, c->count);
  const int count = list_felt(c, barrier, widening ? *widening : 0, felt, &system);
  Linearizer l = {.c = c, .state = state, .mu = coupling_mu(c, barrier), .drift = system.count};
  system.places[system.count++] = -1;
  for (int i = 0; i < TILE_PLANE; i++) {
    system.places[system.count++] =
        has_row(c, i / 2, 0) ? c->sides[i / 2]->first + TILE_FORCE + i % 2 : -1;
  }
  system.places[system.count++] = c->tile;
  l.element = element_create(scratch, system.count);
  l.follow = NEW(scratch, Quad, 4 * system.count);
  l.crossing = NEW(scratch, Quad, 4 * system.count);
  system.slips = NEW(arena, SlipChange, count);

  const PlaneCompliance compliance = barrier_compliance(barrier);
  for (const Felt* v = felt; v < felt + count; v++) {
    Vec3 slopes[4], by_slip[VERTEX_ROWS];
    barrier_follow(barrier, &compliance, v->k, v->repulsion, slopes);
    for (size_t i = 0; i < 4 && !barrier->is_fixed; i++)
      add_slopes(&l, v, slopes[i], l.follow + i * (size_t)system.count);
    add_load_cost(&l, v, damping);
    add_row_slopes(&l, v, by_slip);
    if (c->cone > 0) system.slips[system.slip_count++] = eliminate_slip(&l, v, by_slip, damping);
  }
  if (!barrier->is_fixed) eliminate_plane(&l);

  system.values =
      widening ? NEW(arena, Quad, system.count) : COPY(arena, Quad, l.element.vector, system.count);
  for (int i = 0; i < system.slip_count && widening; i++) system.slips[i].rest = vec3(0, 0, 0);
  for (int i = 0; i < l.drift; i++) system.values[i] += element_row(&l.element, 4 * l.drift)[i];
  for (int place = 0; place < 4 * PAIR_ROW_TILES; place++)
    ((double*)(system.values + l.drift + 1))[place] += pair_row(&l, place)[l.drift][0];
  system.entries = element_entries(arena, &l.element, system.places);
  return system;
}

void pair_system_slip(const Coupling* c, const PairSystem* system, const Quad* solution, double t,
                      Vec3* slips) {
  const int* places = system->places + system->count - PAIR_ROW_TILES;
  for (const SlipChange* v = system->slips; v < system->slips + system->slip_count; v++) {
    Vec3 change = v->rest;
    for (int r = 0; r < VERTEX_ROWS; r++) {
      const int place = row_place(v->vertex >= c->below, r), tile = places[place / 4];
      if (tile >= 0) change = add_scaled(change, v->slopes[r], -solution[tile][place % 4]);
    }
    const double length = norm(slips[v->vertex]),
                 longest = lesser(length + kConeApproach * (c->cone - length), kMostSlip * c->cone);
    const Vec3 slip = add_scaled(slips[v->vertex], change, t);
    slips[v->vertex] = norm(slip) > longest ? scale(slip, longest / norm(slip)) : slip;
  }
}
