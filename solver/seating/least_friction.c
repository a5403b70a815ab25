// For each object b, finds
//
//   the least μ   such that  forces exist that hold every body, within cones of slope μ at b's
//                            sites and of the given slopes at all others
//
// by bisection on the angle of friction, with balance.c as the test. One solve of its whole pile
// gives reference forces. Each test then frees only the bodies nearest to b, and keeps the
// reference forces on their boundary. The cost per object therefore does not grow with the pile,
// and in a large pile the answer errs on the high side.
#include "solver/seating/least_friction.h"

#include "core/parallel.h"
#include "solver/contact/piles.h"
#include "solver/seating/balance.h"
#include "solver/tuning.h"

// A pyramid with this many edges has at least 0.98 of its cone's slope, and all of it uphill.
enum { EDGES = 16 };
// The bodies whose forces may change in one test.
enum { MOST_NEIGHBORS = 8 };
// These halvings of the largest angle of friction that is tried leave 0.15°.
enum { BISECTIONS = 9 };
static const double kSteepest = 76 * M_PI / 180;
// A body is held if its residual is below this, in its force unit. It is far above what the cost of
// the forces leaves unbalanced, and changes the answer by about as much as its own size.
static const double kHeldResidual = 5e-4;
// The cost and the regulariser of the forces, which only keep them bounded.
static const double kTokenCost = 0.01;

typedef struct {
  const Scene* scene;
  Pairs pairs;
  const Piles* piles;
  const bool* wanted;
  Vec3* centers;
  double *weights, *units;  // N, per body
  Wrench* residuals;        // per body, what the reference forces leave
  double* least_frictions;

  const Pile* pile;
  Sites sites;   // of the scene at first, and of the pile in the work on one
  Vec3* forces;  // per site, the reference force on its second body
} Statics;

// The free bodies that take part in a solve.
typedef struct {
  int* bodies;
  int count;
  int* slots;  // per body of the scene, its index in `bodies`, or -1
} Subset;

static Subset subset_create(Arena* arena, int body_count) {
  const Subset subset = {NEW(arena, int, body_count), 0, NEW(arena, int, body_count)};
  for (int b = 0; b < body_count; b++) subset.slots[b] = -1;
  return subset;
}

static void subset_add(const Scene* scene, int body, Subset* subset) {
  if (!is_free(scene, body) || subset->slots[body] >= 0) return;
  subset->slots[body] = subset->count;
  subset->bodies[subset->count++] = body;
}

static const int* bodies_at(const Statics* s, int site) {
  return s->pairs.items[s->sites.items[site].pair].body;
}

// Body `b` first, and then others breadth first along the sites.
static Subset neighborhood(Arena* arena, const Statics* s, int b) {
  Subset subset = subset_create(arena, s->scene->body_count);
  subset_add(s->scene, b, &subset);
  for (int next = 0; next < subset.count; next++) {
    for (int i = 0; i < s->sites.count && (next == 0 || subset.count < MOST_NEIGHBORS); i++) {
      const int* body = bodies_at(s, i);
      for (int side = 0; side < 2; side++)
        if (body[side] == subset.bodies[next]) subset_add(s->scene, body[!side], &subset);
    }
  }
  return subset;
}

static Lever lever_of(const Statics* s, Subset subset, int site, int side) {
  const int b = bodies_at(s, site)[side];
  const Vec3* ends = s->sites.items[site].point;
  return lever_to(subset.slots[b], sub(lerp(ends[0], ends[1], 0.5), s->centers[b]),
                  kTorqueLength * s->scene->bodies[b].radius, side ? 1 : -1);
}

// The first edge points up the slope, so that the answer for a body on a slope is exact.
static void add_cone(Arena* arena, const Statics* s, Subset subset, int site, double friction,
                     Balance* problem) {
  ForceGroup group = {{lever_of(s, subset, site, 0), lever_of(s, subset, site, 1)},
                      problem->generators.count,
                      friction > 0 ? EDGES : 1,
                      INFINITY};
  for (const int* b = bodies_at(s, site); b < bodies_at(s, site) + 2; b++)
    if (is_free(s->scene, *b)) group.unit = lesser(group.unit, s->units[*b]);
  PUSH(arena, problem->groups, group);
  const Mat3 frame = frame_around(s->sites.items[site].normal);
  for (int k = 0; k < group.count; k++) {
    const double angle = atan2(frame.y.z, frame.x.z) + 2 * M_PI * k / EDGES;
    const Vec3 edge = mat_apply(frame, vec3(friction * cos(angle), friction * sin(angle), 1));
    PUSH(arena, problem->generators,
         (Generator){scale(edge, group.unit), kTokenCost, kTokenCost, INFINITY});
  }
}

static double given_friction(const Statics* s, int site) {
  const int* body = bodies_at(s, site);
  return greater(s->scene->bodies[body[0]].object->friction,
                 s->scene->bodies[body[1]].object->friction);
}

// The subset's bodies under gravity, with no sites yet. The caller may add to `*loads`.
static Balance under_gravity(Arena* arena, const Statics* s, Subset subset, Wrench** loads) {
  double* units = NEW(arena, double, subset.count);
  *loads = NEW(arena, Wrench, subset.count);
  for (int i = 0; i < subset.count; i++) {
    units[i] = s->units[subset.bodies[i]];
    (*loads)[i].force.z = -s->weights[subset.bodies[i]];
  }
  return (Balance){
      .body_count = subset.count, .loads = *loads, .units = units, .penalty = kBalancePenalty};
}

static void find_reference(Arena* arena, Statics* s) {
  Subset all = subset_create(arena, s->scene->body_count);
  for (int i = 0; i < s->pile->bodies.count; i++)
    subset_add(s->scene, s->pile->bodies.items[i], &all);
  Wrench *loads, *residuals = NEW(arena, Wrench, all.count);
  Balance problem = under_gravity(arena, s, all, &loads);
  for (int i = 0; i < s->sites.count; i++)
    add_cone(arena, s, all, i, given_friction(s, i), &problem);
  double* amounts = NEW(arena, double, problem.generators.count);
  balance_solve(arena, &problem, amounts, residuals);
  for (int i = 0; i < all.count; i++) s->residuals[all.bodies[i]] = residuals[i];
  for (int i = 0; i < s->sites.count; i++) {
    const ForceGroup* group = &problem.groups.items[i];
    for (int r = group->first; r < group->first + group->count; r++)
      s->forces[i] = add_scaled(s->forces[i], problem.generators.items[r].force, amounts[r]);
  }
}

// The problem of the subset, with `friction` at the sites of its first body.
static Balance local_problem(Arena* arena, const Statics* s, Subset subset, double friction) {
  Wrench* loads;
  Balance problem = under_gravity(arena, s, subset, &loads);
  // What the given friction leaves unbalanced is forgiven, unless the first body is at fault.
  for (int i = 0; i < subset.count; i++) {
    const Wrench left = s->residuals[subset.bodies[i]];
    if (i == 0 && wrench_size(left) > kWorstResidual * problem.units[0]) continue;
    loads[i] = (Wrench){sub(loads[i].force, left.force), sub(loads[i].torque, left.torque)};
  }
  for (int i = 0; i < s->sites.count; i++) {
    const int* body = bodies_at(s, i);
    const int slots[2] = {subset.slots[body[0]], subset.slots[body[1]]}, inner = slots[1] >= 0;
    if (slots[inner] < 0) continue;
    if (slots[!inner] >= 0 || !is_free(s->scene, body[!inner])) {
      add_cone(arena, s, subset, i, slots[0] && slots[1] ? given_friction(s, i) : friction,
               &problem);
      continue;
    }
    const Lever lever = lever_of(s, subset, i, inner);
    Wrench* load = &loads[lever.body];
    *load = (Wrench){add_scaled(load->force, s->forces[i], lever.sign),
                     add(load->torque, cross(lever.arm, s->forces[i]))};
  }
  return problem;
}

static bool holds(Arena* scratch, const Statics* s, Subset subset, double angle) {
  const Arena mark = *scratch;
  const Balance problem = local_problem(scratch, s, subset, tan(angle));
  Wrench* residuals = NEW(scratch, Wrench, subset.count);
  balance_solve(scratch, &problem, NEW(scratch, double, problem.generators.count), residuals);
  bool all = true;
  for (int i = 0; i < subset.count; i++)
    all &= wrench_size(residuals[i]) < kHeldResidual * problem.units[i];
  arena_rewind(scratch, mark);
  return all;
}

static void bisect(void* context, int slot, Arena* scratch) {
  const Statics* s = context;
  const int b = s->pile->bodies.items[slot];
  s->least_frictions[b] = 0;
  const Subset subset = neighborhood(scratch, s, b);
  if (holds(scratch, s, subset, 0)) return;
  double slips = 0, sticks = kSteepest;
  for (int i = 0; i < BISECTIONS; i++) {
    const double middle = (slips + sticks) / 2;
    *(holds(scratch, s, subset, middle) ? &sticks : &slips) = middle;
  }
  s->least_frictions[b] = sticks < kSteepest ? tan(sticks) : INFINITY;
}

static void find_in_pile(void* context, int index, Arena* scratch) {
  const Statics* whole = context;
  const Pile* pile = &whole->piles->items[index];
  if (!pile_has_any(pile, whole->wanted)) return;
  Statics s = *whole;
  s.pile = pile;
  s.sites = (Sites){0};
  for (int i = 0; i < pile->sites.count; i++)
    PUSH(scratch, s.sites, whole->sites.items[pile->sites.items[i]]);
  s.forces = NEW(scratch, Vec3, s.sites.count);
  find_reference(scratch, &s);
  parallel_for(s.scene->options.threads, pile->bodies.count, bisect, &s);
}

void least_frictions_find(Arena* scratch, const Scene* scene, Pairs pairs, Sites sites,
                          const bool* wanted, double* least_frictions) {
  const Arena mark = *scratch;
  const int count = scene->body_count;
  const Piles piles = piles_find(scratch, scene, pairs, sites);
  Statics s = {.scene = scene,
               .piles = &piles,
               .wanted = wanted,
               .pairs = pairs,
               .sites = sites,
               .centers = NEW(scratch, Vec3, count),
               .weights = NEW(scratch, double, count),
               .units = NEW(scratch, double, count),
               .residuals = NEW(scratch, Wrench, count)};
  s.least_frictions = least_frictions;
  for (int b = 0; b < scene->object_count; b++) {
    const MassProperties mass = body_mass(&scene->bodies[b]);
    if (!is_free(scene, b)) least_frictions[b] = 0;
    s.centers[b] = mass.center;
    s.weights[b] = mass.mass * scene->observation->gravity;
    s.units[b] = body_force_unit(&scene->bodies[b], s.weights[b]);
  }
  parallel_for(scene->options.threads, piles.count, find_in_pile, &s);
  arena_rewind(scratch, mark);
}
