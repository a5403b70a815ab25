#include "solver/seating/forces.h"

#include "core/parallel.h"
#include "solver/seating/balance.h"
#include "solver/tuning.h"

enum { TILTS = 4, INNER_EDGES = 6, OUTER_EDGES = 8 };

// One direction of gravity. Its groups are the sites, then the hulls whose density may move.
typedef struct {
  Vec3 down;
  Balance problem;
  double* amounts;
  Wrench* residuals;
} Case;

typedef struct {
  int body, hull;
} HullId;

typedef struct {
  Scene* scene;
  Arena* arena;
  MassProperties* masses;
  double *weights, *units;  // N; see body_force_unit
  LIST(HullId) movable;
  Case cases[TILTS];
} Forces;

static Lever lever_at(const Forces* f, int body, Vec3 point, double sign) {
  return lever_to(is_free(f->scene, body) ? body : -1, sub(point, f->masses[body].center),
                  kTorqueLength * f->scene->bodies[body].radius, sign);
}

static double site_cost(const Site* site, Units units, ForceOptions options) {
  double gap = kGapCost * greater(site->gap - units.clearance, 0) / units.noise *
               (site->is_exposed ? kExposedCost : 1);
  return kBaseForceCost + gap + options.sparsity / (1 + site->load / kSparsityLoad);
}

// The friction cone is approximated by two pyramids: a narrow one, and a wide one that costs extra.
static void add_site(Forces* f, const Pair* pair, const Site* site, ForceOptions options,
                     Balance* problem) {
  double unit = INFINITY;
  for (int side = 0; side < 2; side++)
    if (is_free(f->scene, pair->body[side])) unit = lesser(unit, f->units[pair->body[side]]);
  // A body that is jammed under scenery stays only until MuJoCo's soft contacts lose their preload,
  // and then falls without warning. So a ceiling gives no friction, and is the last resort.
  const bool is_ceiling = pair->body[0] >= f->scene->object_count && site->normal.z < -kWallSlope;
  const double friction = is_ceiling ? 0 : pair_friction(f->scene, pair);
  Vec3 point = lerp(site->point[0], site->point[1], 0.5);
  ForceGroup group = {{lever_at(f, pair->body[0], point, -1), lever_at(f, pair->body[1], point, 1)},
                      problem->generators.count,
                      INNER_EDGES + OUTER_EDGES,
                      unit};
  PUSH(f->arena, problem->groups, group);

  const Mat3 frame = frame_around(site->normal);
  const double cost = site_cost(site, f->scene->units, options) + is_ceiling * kCeilingCost;
  // Friction on a wall needs a preload that squeezes the body, and MuJoCo's soft contacts lose that
  // preload. Statics cannot detect this, so wall friction gets a high cost once a body has moved.
  const double wall_cost =
      fabs(site->normal.z) < kWallSlope ? pair_margin(f->scene, pair).wall_cost : 0;
  const double share = wall_cost > 0 ? 0 : f->scene->options.cone_share,
               outer_cost = kOuterConeCost + wall_cost;
  for (int k = 0; k < group.count; k++) {
    bool is_outer = k >= INNER_EDGES;
    double angle = 2 * M_PI * k / (is_outer ? OUTER_EDGES : INNER_EDGES);
    double slope =
        friction * (is_outer ? greater(f->scene->options.cone_share, kOuterConeShare) : share);
    Vec3 force = scale(mat_apply(frame, vec3(slope * cos(angle), slope * sin(angle), 1)), unit);
    PUSH(f->arena, problem->generators,
         (Generator){force, cost + is_outer * outer_cost, INNER_EDGES * options.regularizer,
                     INFINITY});
  }
}

static double hull_weight(const Forces* f, HullId id, double density) {
  return f->scene->bodies[id.body].shares[id.hull].volume * density *
         f->scene->observation->gravity;
}

// Adds two generators for a hull's density: one adds weight there, and one removes it. If the
// body's mass is given, they only move weight between the hull and the centre of mass.
static void add_density(Forces* f, HullId id, Vec3 down, Balance* problem) {
  const Body* body = &f->scene->bodies[id.body];
  Lever lever = lever_at(f, id.body, moments_center(body->shares[id.hull]), 1);
  if (body->object->mass > 0) lever.sign = 0;
  const double unit = f->weights[id.body], now = hull_weight(f, id, body->densities[id.hull]);
  const double prior = hull_weight(f, id, body->prior_density);
  PUSH(f->arena, problem->groups,
       (ForceGroup){{lever, {.body = -1}}, problem->generators.count, 2, unit});
  double regularizer = kDensityRegularizer * unit / prior;
  PUSH(f->arena, problem->generators,
       (Generator){scale(down, unit), kDensityCost, regularizer,
                   greater(kMostDensity * prior - now, 1e-6 * prior) / unit});
  PUSH(f->arena, problem->generators,
       (Generator){scale(down, -unit), 2 * kDensityCost, 4 * regularizer,
                   greater(now - kLeastDensity * prior, 1e-6 * prior) / unit});
}

static void weigh_bodies(Forces* f, bool moves_densities) {
  for (int b = 0; b < f->scene->body_count; b++) {
    const Body* body = &f->scene->bodies[b];
    f->masses[b] = body_mass(body);
    f->weights[b] = f->masses[b].mass * f->scene->observation->gravity;
    f->units[b] = body_force_unit(body, f->weights[b]);
    if (!moves_densities || !is_free(f->scene, b) || body->is_frozen || body->object->density > 0)
      continue;
    for (int h = 0; h < body->hull_count; h++) {
      if (hull_weight(f, (HullId){b, h}, body->densities[h]) > 1e-3 * f->weights[b])
        PUSH(f->arena, f->movable, (HullId){b, h});
    }
  }
}

static Case make_case(Forces* f, const Balance* shared, Vec3 down) {
  Wrench* loads = NEW(f->arena, Wrench, shared->body_count);
  // A tilt hardly moves the line of a flat body's weight, so its centre is also shifted downhill.
  Vec3 shift = down.z > -1 ? scale(normalize(vec3(down.x, down.y, 0)),
                                   kCenterMargin * f->scene->units.clearance)
                           : vec3(0, 0, 0);
  for (int b = 0; b < shared->body_count; b++) {
    Vec3 own =
        normalize(add_scaled(down, vec3(down.x, down.y, 0), f->scene->bodies[b].margin.tilt));
    Vec3 weight = scale(own, is_free(f->scene, b) ? f->weights[b] : 0);
    loads[b] =
        (Wrench){weight, cross(lever_at(f, b, add(f->masses[b].center, shift), 1).arm, weight)};
  }
  Case c = {
      .down = down, .problem = *shared, .residuals = NEW(f->arena, Wrench, shared->body_count)};
  c.problem.loads = loads;
  c.problem.generators.capacity = c.problem.groups.capacity = 0;  // so that additions go to a copy
  for (int i = 0; i < f->movable.count; i++) add_density(f, f->movable.items[i], down, &c.problem);
  c.amounts = NEW(f->arena, double, c.problem.generators.count);
  return c;
}

static void solve_case(void* context, int index, Arena* scratch) {
  Case* c = &((Forces*)context)->cases[index];
  balance_solve(scratch, &c->problem, c->amounts, c->residuals);
}

static void solve_cases(Forces* f, Pairs pairs, Sites sites, ForceOptions options, int count) {
  Balance shared = {.body_count = f->scene->body_count,
                    .units = f->units,
                    .penalty = options.is_soft ? kSoftBalancePenalty : kBalancePenalty};
  for (int i = 0; i < sites.count; i++)
    add_site(f, &pairs.items[sites.items[i].pair], &sites.items[i], options, &shared);
  for (int c = 0; c < count; c++) {
    double lean = sin(options.tilt);
    f->cases[c] = make_case(
        f, &shared, vec3(lean * cos(c * M_PI_2), lean * sin(c * M_PI_2), -cos(options.tilt)));
  }
  parallel_for(f->scene->options.threads, count, solve_case, f);
}

// Sets the weight that each body carries, and its force unit, from the first case. Returns whether
// a unit has more than doubled.
static bool read_burdens(const Forces* f, Pairs pairs, Sites sites) {
  const Case* c = &f->cases[0];
  double* burdens = NEW(f->arena, double, f->scene->body_count);
  for (int i = 0; i < sites.count; i++) {
    const ForceGroup* group = &c->problem.groups.items[i];
    double lift = 0;  // on the pair's second body
    for (int r = group->first; r < group->first + group->count; r++)
      lift += c->amounts[r] * c->problem.generators.items[r].force.z;
    const int lower = pairs.items[sites.items[i].pair].body[lift < 0];
    if (is_free(f->scene, lower)) burdens[lower] += fabs(lift);
  }
  bool has_grown = false;
  for (int b = 0; b < f->scene->body_count; b++) {
    f->scene->bodies[b].burden = burdens[b];
    const double unit = body_force_unit(&f->scene->bodies[b], f->weights[b]);
    has_grown |= unit > 2 * f->units[b];
    f->units[b] = unit;
  }
  return has_grown;
}

static void read_loads(const Case* cases, int count, bool adds, Sites sites) {
  for (int i = 0; i < sites.count; i++) {
    const ForceGroup* group = &cases[0].problem.groups.items[i];
    Site* site = &sites.items[i];
    site->force = 0;
    if (!adds) site->load = 0;
    for (const Case* c = cases; c < cases + count; c++) {
      double load = 0;
      for (int r = group->first; r < group->first + group->count; r++) load += c->amounts[r];
      site->load = greater(site->load, load);
      site->force += load * group->unit / count;
    }
  }
}

// Each hull takes the largest change that any direction of gravity asked for.
static void read_densities(const Forces* f, int count, int first_group) {
  double* gains = NEW(f->arena, double, f->scene->body_count);  // in its own weights
  for (int i = 0; i < f->movable.count; i++) {
    const HullId id = f->movable.items[i];
    const ForceGroup* group = &f->cases[0].problem.groups.items[first_group + i];
    double more = 0, less = 0;
    for (const Case* c = f->cases; c < f->cases + count; c++) {
      more = greater(more, c->amounts[group->first]);
      less = greater(less, c->amounts[group->first + 1]);
    }
    if (fabs(more - less) < kLeastKeptLoad) continue;
    f->scene->bodies[id.body].densities[id.hull] +=
        (more - less) * group->unit / hull_weight(f, id, 1);
    gains[id.body] += more - less;
  }
  for (int b = 0; b < f->scene->body_count && f->movable.count; b++) {
    Body* body = &f->scene->bodies[b];
    if (body->is_frozen) continue;
    for (int h = 0; h < body->hull_count && body->object->mass > 0; h++) {
      body->densities[h] = greater(body->densities[h] - gains[b] * body->prior_density,
                                   kLeastDensity * body->prior_density);
    }
    body_limit_densities(body);
  }
}

void force_step(Arena* scratch, Scene* scene, Pairs pairs, Sites sites, ForceOptions options,
                double* residuals) {
  const int bodies = scene->body_count, count = options.tilt > 0 ? TILTS : 1;
  Arena mark = *scratch;
  Forces f = {.scene = scene,
              .arena = scratch,
              .masses = NEW(scratch, MassProperties, bodies),
              .weights = NEW(scratch, double, bodies),
              .units = NEW(scratch, double, bodies)};
  weigh_bodies(&f, options.moves_densities);
  for (int pass = 0; pass < kBurdenPasses; pass++) {
    solve_cases(&f, pairs, sites, options, count);
    if (!read_burdens(&f, pairs, sites)) break;
  }

  read_loads(f.cases, count, options.adds_load, sites);
  read_densities(&f, count, sites.count);
  for (int b = 0; b < bodies; b++) {
    residuals[b] = 0;
    for (int c = 0; c < count; c++)
      residuals[b] = greater(residuals[b], wrench_size(f.cases[c].residuals[b]) / f.units[b]);
  }
  arena_rewind(scratch, mark);
}
