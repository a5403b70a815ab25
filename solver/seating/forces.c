#include "solver/seating/forces.h"

#include "core/parallel.h"
#include "solver/densities.h"
#include "solver/seating/load_cases.h"
#include "solver/tuning.h"

// The largest change of a part's weight that any case asked for, in its body's weights.
static double gain_of(const Forces* f, int part) {
  const ForceGroup* group = &f->cases[0].problem.groups.items[f->pile->sites.count + part];
  double more = 0, less = 0;
  for (const Case* c = f->cases; c < f->cases + f->case_count; c++) {
    more = greater(more, c->amounts[group->first]);
    less = greater(less, c->amounts[group->first + 1]);
  }
  return fabs(more - less) < kLeastKeptLoad ? 0 : more - less;
}

static void shift_weights(const Forces* f) {
  for (int first = 0, end = 0; first < f->parts.count; first = end) {
    const int b = f->parts.items[first].body;
    Body* body = &f->scene->bodies[b];
    double sum = 0, change = 0;
    for (; end < f->parts.count && f->parts.items[end].body == b; end++) {
      sum += gain_of(f, end);
      change += fabs(gain_of(f, end));
    }
    if (change == 0) continue;
    for (int h = 0; h < body->hull_count; h++) body->densities[h] *= 1 - sum;
    for (int i = first; i < end; i++) {
      const int h = f->parts.items[i].hull;
      body->densities[h] += gain_of(f, i) * f->masses[b].mass / body->shares[h].volume;
    }
    body_set_mass(body, f->masses[b].mass);
    body_limit_densities(body);
  }
}

// Whether body `b` shares a loaded site with a free body whose residual exceeds `limit`.
// The residuals are per slot.
static bool touches_unbalanced(const Forces* f, int b, const double* residuals, double limit) {
  for (int i = 0; i < f->pile->sites.count; i++) {
    const Site* site = site_at(f, i);
    const int* body = f->pairs.items[site->pair].body;
    if (site->load <= kLeastLoad || (body[0] != b && body[1] != b)) continue;
    const int other = f->slots[body[body[0] == b]];
    if (other >= 0 && residuals[other] > limit) return true;
  }
  return false;
}

// Changes the mass of each body for which that balances it and all that it touches. Residuals count
// in the new weights: in the old ones, any body would seem nearer to balance for being lighter.
// Returns whether any body changed.
static bool scale_weights(const Forces* f) {
  double* residuals = load_cases_residuals(f);
  for (int i = 0; i < f->parts.count; i++)
    residuals[f->slots[f->parts.items[i].body]] /= lesser(1, 1 + gain_of(f, i));
  bool any = false;
  for (int i = 0; i < f->parts.count; i++) {
    const int b = f->parts.items[i].body;
    if (gain_of(f, i) == 0 || residuals[f->slots[b]] > kMarginalResidual ||
        touches_unbalanced(f, b, residuals, kMarginalResidual))
      continue;
    Body* body = &f->scene->bodies[b];
    for (int h = 0; h < body->hull_count; h++) body->densities[h] *= 1 + gain_of(f, i);
    body_set_mass(body, (1 + gain_of(f, i)) * f->masses[b].mass);
    any = true;
  }
  return any;
}

// A body's mass cancels out of its own balance, so only that of a neighbour can help.
static bool may_need_other_masses(const Forces* f) {
  const double* residuals = load_cases_residuals(f);
  for (int slot = 0; slot < f->pile->bodies.count; slot++)
    if (touches_unbalanced(f, f->pile->bodies.items[slot], residuals, kLooseResidual)) return true;
  return false;
}

static void balance_pile(void* context, int index, Arena* scratch) {
  Forces f = *(const Forces*)context;
  f.pile = &f.piles->items[index];
  if (!pile_has_any(f.pile, f.options.wanted)) return;
  f.arena = scratch;
  f.units = NEW(scratch, double, f.pile->bodies.count);
  f.case_count = f.direction_count;
  for (int slot = 0; slot < f.pile->bodies.count && f.options.rounds; slot++) {
    const int b = f.pile->bodies.items[slot];
    f.rounds[b] = roundness_follow(f.options.rounds[b], &f.scene->bodies[b]);
    if (f.rounds[b].kind != ROUND_NOT) f.case_count = f.direction_count + 1;
  }
  // 1. Find the forces, and move centres of mass if that is allowed.
  load_cases_solve(&f, f.options.moves_densities ? WEIGHTS_SHIFT : WEIGHTS_FIXED);
  load_cases_read(&f);
  shift_weights(&f);
  // 2. Only if a body would still tip, whatever the friction, change masses, as of a counterweight.
  if (!f.options.moves_densities || !may_need_other_masses(&f)) return;
  load_cases_solve(&f, WEIGHTS_SCALE);
  if (!scale_weights(&f)) return;
  load_cases_solve(&f, WEIGHTS_FIXED);
  load_cases_read(&f);
}

void force_step(Arena* scratch, Scene* scene, Pairs pairs, Sites sites, ForceOptions options,
                double* residuals) {
  const Arena mark = *scratch;
  const int count = scene->body_count;
  const Piles piles = piles_find(scratch, scene, pairs, sites);
  Vec3 edges[INNER_EDGES + OUTER_EDGES];
  for (int k = 0; k < INNER_EDGES + OUTER_EDGES; k++) {
    const double angle = 2 * M_PI * k / (k < INNER_EDGES ? INNER_EDGES : OUTER_EDGES);
    edges[k] = vec3(cos(angle), sin(angle), 0);
  }
  Forces shared = {.scene = scene,
                   .pairs = pairs,
                   .sites = sites,
                   .options = options,
                   .edges = edges,
                   .piles = &piles,
                   .slots = piles.slots,
                   .masses = NEW(scratch, MassProperties, count),
                   .rounds = NEW(scratch, Roundness, count),
                   .weights = NEW(scratch, double, count),
                   .residuals = residuals,
                   .direction_count = options.tilt > 0 ? TILTS : 1};
  for (int b = 0; b < count; b++)
    if (!is_free(scene, b)) residuals[b] = scene->bodies[b].burden = 0;
  parallel_for(scene->options.threads, piles.count, balance_pile, &shared);
  arena_rewind(scratch, mark);
}
