#include "solver/seating/unseated.h"

#include "solver/tuning.h"

void relax_cuboids(const Run* run) {
  const Seating* s = run->seating;
  for (const Site* site = s->sites.items; site < s->sites.items + s->sites.count; site++) {
    if (site->load <= kFullLoad || site->gap < kWidestExposedGap * run->units.noise) continue;
    for (int side = 0; side < 2; side++) {
      const int b = s->pairs.items[site->pair].body[side];
      Body* body = &run->scene->bodies[b];
      if (is_movable(run->scene, b) && !has_mesh(body) && !body->sharing.shape) body->stiffness = 0;
    }
  }
}

// Marks the bodies at the wide gaps that this round has closed. That may have opened others.
static bool* find_restless(const Run* run) {
  const Seating* s = run->seating;
  bool* restless = NEW(run->scratch, bool, run->scene->body_count);
  for (const Site* site = s->sites.items; site < s->sites.items + s->sites.count; site++) {
    if (site->load <= kLeastLoad || site->gap < kQuietGap * run->units.noise) continue;
    for (int side = 0; side < 2; side++) restless[s->pairs.items[site->pair].body[side]] = true;
  }
  return restless;
}

// Marks the bodies at each loaded gap that is open, if one of them `fails`.
static bool* find_open_partners(const Run* run, Pairs pairs, Sites chosen, const bool* fails) {
  bool* marked = COPY(run->scratch, bool, fails, run->scene->body_count);
  for (const Site* site = chosen.items; site < chosen.items + chosen.count; site++) {
    const int* body = pairs.items[site->pair].body;
    if (site->load > kFullLoad && site->gap > kWidestContact * run->units.clearance &&
        (fails[body[0]] || fails[body[1]]))
      marked[body[0]] = marked[body[1]] = true;
  }
  return marked;
}

// Lets the vertices of each exact or shared shape that is still out of balance yield a little. Its
// hulls only approximate it, and may lack a facet that is wide enough to stand on. So may those of
// a shared guess that another body cannot come to lie on.
static void soften_exact_shapes(const Run* run, Pairs pairs, Sites chosen, const bool* except) {
  bool* fails = NEW(run->scratch, bool, run->scene->body_count);
  for (int b = 0; b < run->scene->object_count; b++) {
    fails[b] = is_involved(run, b) && !except[b] && !run->seating->is_unsupportable[b] &&
               run->seating->residuals[b] >= kSeatedResidual;
  }
  const bool* is_partner = find_open_partners(run, pairs, chosen, fails);
  for (int b = 0; b < run->scene->object_count; b++) {
    Body* body = &run->scene->bodies[b];
    if (body->object->is_exact ? fails[b] : body->sharing.shape && is_partner[b])
      body->stiffness = kYieldingStiffness;
  }
}

// Adds the bodies that the closed sites do not hold, takes away the stalled ones, and adds those
// that overlap. Returns whether any object is marked then.
static bool mark_unseated(const Run* run, const bool* stalled, bool* marked) {
  const Seating* s = run->seating;
  for (int b = 0; b < run->scene->object_count; b++) {
    marked[b] |=
        is_involved(run, b) && !s->is_unsupportable[b] && s->residuals[b] >= kSeatedResidual;
    marked[b] &= !stalled[b];
  }
  for (const Pair* pair = s->pairs.items; pair < s->pairs.items + s->pairs.count; pair++) {
    if (pair->gap <= kLeastGap * run->units.clearance)
      marked[pair->body[0]] = marked[pair->body[1]] = true;
  }
  bool any = false;
  for (int b = 0; b < run->scene->object_count; b++) any |= marked[b];
  return any;
}

// Marks the bodies that more rounds will not seat, and those that they upset. Their gaps do not
// close, since the views or their neighbours forbid it. Only a residual of `least` counts.
static const bool* find_stalled(const Run* run, double least, Record* records) {
  bool* stalled = NEW(run->scratch, bool, run->scene->body_count);
  for (int b = 0; b < run->scene->object_count; b++) {
    const double residual = run->seating->residuals[b];
    Record* own = &records[b];
    if (residual < kSeatedResidual || residual < kLeastProgress * own->least_residual)
      own->stalls = 0;
    if (own->stalls == 0 || residual < own->least_residual) own->least_residual = residual;
    own->stalls += residual >= kSeatedResidual;
    const bool may_get_base = !has_mesh(&run->scene->bodies[b]) && !run->seating->sought_base[b];
    stalled[b] = (own->stalls >= kMostStalls && residual >= least) ||
                 (may_get_base && own->stalls >= kGuessedStalls && residual >= kGuessedResidual);
  }
  return pairs_spread(run->scratch, run->scene, run->seating->pairs, stalled, false);
}

const bool* find_unseated(const Run* run, int round, Record* records) {
  // A site that is chosen in every round may never close. Late on, densities may make up for it.
  const bool is_late = round >= kLateRound;
  bool* unseated = is_late ? NEW(run->scratch, bool, run->scene->body_count) : find_restless(run);
  const bool* restless = COPY(run->scratch, bool, unseated, run->scene->body_count);
  const Seating chosen = *run->seating;  // its memory lasts through one more search for pairs
  test_closed_sites(run, is_late);
  const bool* stalled = find_stalled(run, round > kLateRound ? 0 : kUnsupportableResidual, records);
  if (!mark_unseated(run, stalled, unseated) || round + 1 == kMostRounds) return NULL;
  soften_exact_shapes(run, chosen.pairs, chosen.sites, restless);
  return unseated;
}
