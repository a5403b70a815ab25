#include "solver/seating/choice.h"

#include "solver/tuning.h"

// A body that nothing can hold is left as it was seen, not drawn toward what is nearest.
static void release_unsupportable(const Run* run) {
  Seating* s = run->seating;
  for (int b = 0; b < run->scene->body_count; b++) {
    if (!is_involved(run, b)) continue;
    s->is_unsupportable[b] = s->residuals[b] > kUnsupportableResidual;
    if (s->is_unsupportable[b]) body_reset_densities(&run->scene->bodies[b]);
  }
  for (int i = 0; i < s->sites.count; i++) {
    Site* site = &s->sites.items[i];
    const int* body = s->pairs.items[site->pair].body;
    bool is_unsupportable = s->is_unsupportable[body[1]] || s->is_unsupportable[body[0]];
    if (is_unsupportable && site->gap > kWidestExposedGap * run->units.noise) site->load = 0;
  }
}

// Each body looks for sites within `near`, and at least as far as those that it rested on in the
// last round.
static void set_reach(const Run* run, double near) {
  Seating* s = run->seating;
  for (int b = 0; b < run->scene->body_count; b++)
    s->reach[b] = is_movable(run->scene, b) ? near : kWidestContact * run->units.clearance;
  for (int i = 0; i < s->sites.count; i++) {
    const Site* site = &s->sites.items[i];
    if (site->load <= kLeastLoad) continue;
    const int* body = s->pairs.items[site->pair].body;
    int upper = body[site->normal.z >= 0];
    if (is_movable(run->scene, upper))
      s->reach[upper] = greater(s->reach[upper], site->gap + kLeastReach * run->units.noise);
  }
}

// Lets each body that is out of balance look farther, unless a neighbour only upsets it. Returns
// whether any then does.
static bool extend_reach(const Run* run) {
  Seating* s = run->seating;
  bool any = false;
  double* worst = NEW(run->scratch, double, run->scene->body_count);
  for (const Pair* pair = s->pairs.items; pair < s->pairs.items + s->pairs.count; pair++)
    for (int side = 0; side < 2; side++)
      worst[pair->body[side]] = greater(worst[pair->body[side]], s->residuals[pair->body[!side]]);
  for (int b = 0; b < run->scene->body_count; b++) {
    if (s->residuals[b] < greater(kLooseResidual, kUpsetShare * worst[b]) ||
        !is_movable(run->scene, b))
      continue;
    const double own =
        (s->looks_far[b] ? kFarReachShare : kReachShare) * run->scene->bodies[b].radius;
    const double far = lesser(kLongestReach * run->units.noise, own);
    any |= far > s->reach[b];
    s->reach[b] = greater(s->reach[b], far);
  }
  return any;
}

// As mend_forces after a soft balance. Dearer sites would not save a pile that is far from that.
static double mend_hopeful(const Run* run, ForceOptions options) {
  const Seating* s = run->seating;
  bool* wanted = NEW(run->scratch, bool, run->scene->body_count);
  for (int b = 0; b < run->scene->object_count; b++)
    wanted[b] = is_involved(run, b) && s->residuals[b] > kUnsupportableResidual;
  const bool* is_hopeless = pairs_spread(run->scratch, run->scene, s->pairs, wanted, true);
  for (int b = 0; b < run->scene->object_count; b++)
    wanted[b] = is_involved(run, b) && s->residuals[b] >= kLooseResidual && !is_hopeless[b];
  options.wanted = wanted;
  return find_forces(run, options);
}

void choose_sites(const Run* run, double reach, double regularizer) {
  Seating* s = run->seating;
  Scene* scene = run->scene;
  ForceOptions needed = {.tilt = run->tilt, .regularizer = regularizer};
  ForceOptions soft = {
      .tilt = kSoftTilt * run->tilt, .regularizer = needed.regularizer, .is_soft = true};
  needed.adds_load = true;
  set_reach(run, reach);
  for (int b = 0; b < scene->body_count; b++) body_reset_densities(&scene->bodies[b]);
  for (int look = 0; look == 0 || (look == 1 && extend_reach(run)); look++) {
    update_pairs(run, s->reach);
    s->sites = sites_find(s->memory[0], scene, s->pairs, s->reach);
    for (int b = 0; b < scene->body_count; b++) s->is_unsupportable[b] &= !is_involved(run, b);
    if (find_forces(run, soft) < kLooseResidual || mend_hopeful(run, needed) < kLooseResidual)
      return;
  }
  needed.moves_densities = true;
  mend_forces(run, needed, kLooseResidual);
  release_unsupportable(run);
}
