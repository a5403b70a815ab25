#include "solver/seating/load_cases.h"

#include "core/parallel.h"
#include "solver/densities.h"
#include "solver/tuning.h"

static Lever lever_at(const Forces* f, int body, Vec3 point, double sign) {
  return lever_to(f->slots[body], sub(point, f->masses[body].center),
                  kTorqueLength * f->scene->bodies[body].radius, sign);
}

static double site_cost(const Site* site, Units units, ForceOptions options) {
  double gap = kGapCost * greater(site->gap - units.clearance, 0) / units.noise *
               (site->is_exposed ? kExposedCost : 1);
  return kBaseForceCost + gap + options.sparsity / (1 + site->load / kSparsityLoad);
}

static double site_friction(const Forces* f, const Site* site) {
  const Pair* pair = &f->pairs.items[site->pair];
  const bool* avoids = f->options.avoids_wall_friction;
  if (avoids && (avoids[pair->body[0]] || avoids[pair->body[1]]) &&
      fabs(site->normal.z) < kWallSlope)
    return 0;
  const bool is_ample = f->mode == WEIGHTS_SCALE ||
                        (f->options.has_ample_friction && fabs(site->normal.z) > kRampSlope);
  return is_ample ? kAmpleFriction : pair_friction(f->scene, pair);
}

// The friction cone is approximated by two pyramids: a narrow one, and a wide one that costs extra.
static void add_site(Forces* f, const Site* site, Balance* problem) {
  const Pair* pair = &f->pairs.items[site->pair];
  const ForceOptions options = f->options;
  double unit = INFINITY;
  for (int side = 0; side < 2; side++)
    if (is_free(f->scene, pair->body[side]))
      unit = lesser(unit, f->units[f->slots[pair->body[side]]]);
  // A body that is jammed under scenery stays only until MuJoCo's soft contacts lose their preload,
  // and then falls without warning. So a ceiling gives no friction, and is the last resort.
  const bool is_ceiling = pair->body[0] >= f->scene->object_count && site->normal.z < -kWallSlope;
  const double friction = is_ceiling ? 0 : site_friction(f, site);
  Vec3 point = lerp(site->point[0], site->point[1], 0.5);
  const int first = problem->generators.count;

  const Mat3 frame = frame_around(site->normal);
  const double cost = site_cost(site, f->scene->units, options) + is_ceiling * kCeilingCost;
  // Friction on a wall needs a preload that squeezes the body, and MuJoCo's soft contacts lose that
  // preload. Statics cannot detect this, so wall friction costs extra, and far more once a body has
  // moved.
  const double wall_cost = fabs(site->normal.z) < kWallSlope
                               ? kFirstWallCost + pair_margin(f->scene, pair).wall_cost
                               : 0;
  const double share = wall_cost > 0 ? 0 : f->scene->options.cone_share,
               outer_cost = kOuterConeCost + wall_cost;
  // Edges that coincide are one generator, which takes the load of them all.
  const int inner = friction * share > 0 ? INNER_EDGES : 1, outer = friction > 0 ? OUTER_EDGES : 0;
  for (int k = INNER_EDGES - inner; k < INNER_EDGES + outer; k++) {
    bool is_outer = k >= INNER_EDGES;
    double slope =
        friction * (is_outer ? greater(f->scene->options.cone_share, kOuterConeShare) : share);
    Vec3 force =
        scale(mat_apply(frame, vec3(slope * f->edges[k].x, slope * f->edges[k].y, 1)), unit);
    PUSH(f->arena, problem->generators,
         (Generator){force, cost + is_outer * outer_cost,
                     (is_outer ? INNER_EDGES : inner) * options.regularizer, INFINITY});
  }
  PUSH(f->arena, problem->groups,
       (ForceGroup){{lever_at(f, pair->body[0], point, -1), lever_at(f, pair->body[1], point, 1)},
                    first,
                    inner + outer,
                    unit});
}

// Adds two generators for a part: one adds weight there, and one removes it. A shift takes that
// weight from the centre of mass, so only its torque is left.
static void add_part(Forces* f, const Part* part, Case* c) {
  const Vec3 center = f->masses[part->body].center;
  const Roundness* round = &f->rounds[part->body];
  const Vec3 offset = c->is_smooth
                          ? sub(round_center(round, part->center), round_center(round, center))
                          : sub(part->center, center);
  Lever lever = lever_at(f, part->body, add(center, offset), 1);
  if (f->mode == WEIGHTS_SHIFT) lever.sign = 0;
  const double unit = f->weights[part->body], prior = part->prior_weight;
  PUSH(f->arena, c->problem.groups,
       (ForceGroup){{lever, {.body = -1}}, c->problem.generators.count, 2, unit});
  double regularizer = kDensityRegularizer * unit / prior;
  PUSH(f->arena, c->problem.generators,
       (Generator){scale(c->down, unit), kDensityCost, regularizer,
                   greater(kMostDensity * prior - part->weight, 1e-6 * prior) / unit});
  PUSH(f->arena, c->problem.generators,
       (Generator){scale(c->down, -unit), 2 * kDensityCost, 4 * regularizer,
                   greater(part->weight - kLeastDensity * prior, 1e-6 * prior) / unit});
}

// Lists the parts of a free body whose weight may change. A ball gets no heavy side.
static void list_parts(Forces* f, int b) {
  const Body* body = &f->scene->bodies[b];
  if (f->mode == WEIGHTS_FIXED || body->is_frozen || body->object->density > 0) return;
  const bool shifts =
      f->mode == WEIGHTS_SHIFT && body->hull_count > 1 && f->rounds[b].kind != ROUND_BALL;
  Part whole = {b, -1, f->masses[b].center, f->weights[b], 0};
  for (int h = 0; h < body->hull_count; h++) {
    const double per_density = body->shares[h].volume * f->scene->observation->gravity;
    whole.prior_weight += per_density * body->prior_density;
    if (!shifts || per_density * body->densities[h] <= 1e-3 * f->weights[b]) continue;
    PUSH(f->arena, f->parts,
         (Part){b, h, moments_center(body->shares[h]), per_density * body->densities[h],
                per_density * body->prior_density});
  }
  if (f->mode == WEIGHTS_SCALE && body->object->mass <= 0) PUSH(f->arena, f->parts, whole);
}

static void weigh_bodies(Forces* f) {
  f->parts.count = 0;
  for (int slot = 0; slot < f->pile->bodies.count; slot++) {
    const int b = f->pile->bodies.items[slot];
    const Body* body = &f->scene->bodies[b];
    f->masses[b] = body_mass(body);
    f->weights[b] = f->masses[b].mass * f->scene->observation->gravity;
    f->units[slot] = body_force_unit(body, f->weights[b]);
    list_parts(f, b);
  }
}

// Moves the levers of the round bodies to where their smooth surfaces would touch.
static void smooth_levers(const Forces* f, Balance* problem) {
  problem->groups.items = COPY(f->arena, ForceGroup, problem->groups.items, f->pile->sites.count);
  for (int i = 0; i < f->pile->sites.count; i++) {
    const Site* site = site_at(f, i);
    const Vec3 point = lerp(site->point[0], site->point[1], 0.5);
    for (Lever* lever = problem->groups.items[i].levers;
         lever < problem->groups.items[i].levers + 2; lever++) {
      if (lever->body < 0) continue;
      const int b = f->pile->bodies.items[lever->body];
      *lever = lever_at(f, b, round_contact(&f->rounds[b], point, site->normal), lever->sign);
    }
  }
}

// An exact shape could get a wider stand only by leaving its mesh.
static double center_margin_factor(const Body* body) {
  return body->object->is_exact ? 1 : 1 + kCenterGrowth * body->margin.tilt;
}

static Case make_case(Forces* f, const Balance* shared, Vec3 down, bool is_smooth) {
  Wrench* loads = NEW(f->arena, Wrench, shared->body_count);
  // A tilt hardly moves the line of a flat body's weight, so its centre is also shifted downhill.
  Vec3 shift = down.z > -1 ? scale(normalize(vec3(down.x, down.y, 0)),
                                   kCenterMargin * f->scene->units.clearance)
                           : vec3(0, 0, 0);
  for (int slot = 0; slot < shared->body_count; slot++) {
    const int b = f->pile->bodies.items[slot];
    Vec3 own =
        normalize(add_scaled(down, vec3(down.x, down.y, 0), f->scene->bodies[b].margin.tilt));
    Vec3 weight = scale(own, f->weights[b]);
    Vec3 center = is_smooth ? round_center(&f->rounds[b], f->masses[b].center)
                            : add_scaled(f->masses[b].center, shift,
                                         center_margin_factor(&f->scene->bodies[b]));
    loads[slot] = (Wrench){weight, cross(lever_at(f, b, center, 1).arm, weight)};
  }
  Case c = {down, is_smooth, *shared, .residuals = NEW(f->arena, Wrench, shared->body_count)};
  c.problem.loads = loads;
  c.problem.generators.capacity = c.problem.groups.capacity = 0;  // so that additions go to a copy
  if (is_smooth) smooth_levers(f, &c.problem);
  for (int i = 0; i < f->parts.count; i++) add_part(f, &f->parts.items[i], &c);
  c.amounts = NEW(f->arena, double, c.problem.generators.count);
  return c;
}

static void solve_case(void* context, int index, Arena* scratch) {
  Case* c = &((Forces*)context)->cases[index];
  balance_solve(scratch, &c->problem, c->amounts, c->residuals);
}

static void solve_cases(Forces* f) {
  Balance shared = {.body_count = f->pile->bodies.count,
                    .units = f->units,
                    .penalty = f->options.is_soft ? kSoftBalancePenalty : kBalancePenalty};
  for (int i = 0; i < f->pile->sites.count; i++) add_site(f, site_at(f, i), &shared);
  for (int c = 0; c < f->case_count; c++) {
    const bool is_smooth = c == f->direction_count;
    const double tilt = is_smooth ? 0 : f->options.tilt;
    f->cases[c] = make_case(
        f, &shared, vec3(sin(tilt) * cos(c * M_PI_2), sin(tilt) * sin(c * M_PI_2), -cos(tilt)),
        is_smooth);
  }
  parallel_for(f->scene->options.threads, f->case_count, solve_case, f);
}

// Sets the weight that each body carries, and its force unit, from the first case. Returns whether
// a unit has more than doubled.
static bool read_burdens(const Forces* f) {
  const Case* c = &f->cases[0];
  double* burdens = NEW(f->arena, double, f->pile->bodies.count);
  for (int i = 0; i < f->pile->sites.count; i++) {
    const ForceGroup* group = &c->problem.groups.items[i];
    double lift = 0;  // on the pair's second body
    for (int r = group->first; r < group->first + group->count; r++)
      lift += c->amounts[r] * c->problem.generators.items[r].force.z;
    const int lower = group->levers[lift < 0].body;
    if (lower >= 0) burdens[lower] += fabs(lift);
  }
  bool has_grown = false;
  for (int slot = 0; slot < f->pile->bodies.count; slot++) {
    const int b = f->pile->bodies.items[slot];
    f->scene->bodies[b].burden = burdens[slot];
    const double unit = body_force_unit(&f->scene->bodies[b], f->weights[b]);
    has_grown |= unit > 2 * f->units[slot];
    f->units[slot] = unit;
  }
  return has_grown;
}

void load_cases_solve(Forces* f, Weights mode) {
  f->mode = mode;
  weigh_bodies(f);
  for (int pass = 0; pass < kBurdenPasses; pass++) {
    solve_cases(f);
    if (mode == WEIGHTS_SCALE || !read_burdens(f)) break;
  }
}

double* load_cases_residuals(const Forces* f) {
  double* largest = NEW(f->arena, double, f->pile->bodies.count);
  for (const Case* c = f->cases; c < f->cases + f->case_count; c++) {
    for (int slot = 0; slot < f->pile->bodies.count; slot++)
      largest[slot] = greater(largest[slot], wrench_size(c->residuals[slot]) / f->units[slot]);
  }
  return largest;
}

void load_cases_read(const Forces* f) {
  for (int i = 0; i < f->pile->sites.count; i++) {
    const ForceGroup* group = &f->cases[0].problem.groups.items[i];
    Site* site = site_at(f, i);
    site->force = 0;
    if (!f->options.adds_load) site->load = 0;
    for (const Case* c = f->cases; c < f->cases + f->case_count; c++) {
      double load = 0;
      for (int r = group->first; r < group->first + group->count; r++) load += c->amounts[r];
      site->load = greater(site->load, load);
      if (!c->is_smooth) site->force += load * group->unit / f->direction_count;
    }
  }
  const double* residuals = load_cases_residuals(f);
  for (int slot = 0; slot < f->pile->bodies.count; slot++)
    f->residuals[f->pile->bodies.items[slot]] = residuals[slot];
}
