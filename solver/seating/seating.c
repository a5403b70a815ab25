// Makes separately fitted bodies rest on one another:
//
//   minimise  O(shapes)   subject to  no overlap,  static equilibrium with friction,
//                                     gap · force = 0 at every site
//
// The last condition, complementarity, makes the problem combinatorial. Seating relaxes it to a
// penalty and alternates two convex steps. With the shapes fixed, the force step (forces.c) chooses
// the sites that carry load. With the loads fixed, the shape step (shapes.c) closes those sites'
// gaps. The penalty grows from round to round, so an early wrong choice can still be undone.
#include "solver/seating/seating.h"

#include "core/parallel.h"
#include "solver/alike/members.h"
#include "solver/alike/tuning.h"
#include "solver/seating/focus.h"
#include "solver/seating/forces.h"
#include "solver/seating/shapes.h"
#include "solver/tuning.h"

typedef struct {
  Arena* scratch;
  Scene* scene;
  Seating* seating;
  double tilt;
  Units units;
  Error* error;
  bool* is_involved;  // as in the Focus; NULL for all bodies
} Run;

// What tightens from round to round.
typedef struct {
  ShapeOptions shape;
  double reach;        // m; how far each body looks for sites at least
  double regularizer;  // of the force step
} Schedule;

static Schedule schedule_of(Units units, int round) {
  const double slow = pow(kSlowDecay, round), fast = pow(kFastDecay, round);
  const double range = greater(kLeastPairRange, kFirstPairRange * slow) * units.noise;
  const double penalty = lesser(kFirstPenalty * pow(kPenaltyGrowth, round) / square(units.noise),
                                kLastPenalty / square(units.clearance));
  const double tolerance =
      greater(kLeastTolerance * units.clearance, kFirstTolerance * fast * units.noise);
  return (Schedule){{penalty, range, {kSolvesPerRound, tolerance, 0}},
                    greater(range, kFirstReach * fast * units.noise),
                    greater(kLeastRegularizer, slow)};
}

Seating seating_create(Arena* arena, int body_count) {
  bool* all = NEW(arena, bool, body_count);
  for (int b = 0; b < body_count; b++) all[b] = true;
  return (Seating){.memory = {arena_child(arena), arena_child(arena)},
                   .residuals = NEW(arena, double, body_count),
                   .tilted_residuals = NEW(arena, double, body_count),
                   .reach = NEW(arena, double, body_count),
                   .least_frictions = NEW(arena, double, body_count),
                   .rounds = NEW(arena, Roundness, body_count),
                   .looks_far = NEW(arena, bool, body_count),
                   .avoids_wall_friction = NEW(arena, bool, body_count),
                   .is_unsupportable = NEW(arena, bool, body_count),
                   .has_new_forces = NEW(arena, bool, body_count),
                   .is_disturbed = all};
}

static bool is_involved(const Run* run, int b) {
  return !run->is_involved || run->is_involved[b];
}

static double* same_reach(const Run* run, double reach) {
  double* all = NEW(run->scratch, double, run->scene->body_count);
  for (int b = 0; b < run->scene->body_count; b++) all[b] = reach;
  return all;
}

static void update_pairs(const Run* run, const double* reach) {
  Seating* s = run->seating;
  Arena* fresh = s->memory[1];
  arena_release(fresh);
  s->pairs = pairs_find_around(fresh, run->scene, reach, s->pairs, run->is_involved);
  s->sites = (Sites){0};
  s->memory[1] = s->memory[0];
  s->memory[0] = fresh;
}

static void weigh_body(void* context, int b, Arena* scratch) {
  if (is_movable(context, b)) body_weigh(&((Scene*)context)->bodies[b], scratch);
}

static void weigh_all(const Run* run) {
  parallel_for(run->scene->options.threads, run->scene->body_count, weigh_body, run->scene);
}

// Returns the largest residual of any involved body that can be supported at all.
static double find_forces(const Run* run, ForceOptions options) {
  Seating* s = run->seating;
  options.rounds = s->rounds;
  options.avoids_wall_friction = s->avoids_wall_friction;
  if (!options.wanted) options.wanted = run->is_involved;
  force_step(run->scratch, run->scene, s->pairs, s->sites, options, s->residuals);
  double worst = 0;
  for (int b = 0; b < run->scene->body_count; b++)
    worst = greater(worst, s->is_unsupportable[b] || !is_involved(run, b) ? 0 : s->residuals[b]);
  return worst;
}

static bool close_gaps(const Run* run, ShapeOptions options, int round) {
  Seating* s = run->seating;
  if (round < kSettingRound) members_loosen(run->scratch, run->scene);
  int solves = shape_step(run->scratch, run->scene, s->pairs, s->sites, options);
  s->solves += solves;
  return (solves && members_reunite(run->scratch, run->scene, round < kLastFollowingRound)) ||
         FAIL(run->error, ERROR_INTERNAL, "the shape step broke down: a hull has no volume left");
}

static bool part_bodies(const Run* run) {
  ShapeOptions options = schedule_of(run->units, 0).shape;
  options.limits.max_solves = kSolvesPerParting;
  for (int round = 0; round < kPartingRounds; round++) {
    options.penalty = kPartingPenalty * pow(kPenaltyGrowth, round) / square(run->units.noise);
    update_pairs(run, same_reach(run, options.pair_range));
    if (!close_gaps(run, options, 0)) return false;
  }
  return true;
}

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

// As find_forces, but only for the piles in which a body has at least the given residual.
static double mend_forces(const Run* run, ForceOptions options, double residual) {
  bool* wanted = NEW(run->scratch, bool, run->scene->body_count);
  for (int b = 0; b < run->scene->body_count; b++) {
    wanted[b] = is_involved(run, b) && !run->seating->is_unsupportable[b] &&
                run->seating->residuals[b] >= residual;
  }
  options.wanted = wanted;
  return find_forces(run, options);
}

// Picks the sites to close: first nearby, then farther for a body that cannot stand, and only
// then with other densities.
static void choose_sites(const Run* run, double regularizer) {
  Seating* s = run->seating;
  Scene* scene = run->scene;
  ForceOptions needed = {.tilt = run->tilt, .regularizer = regularizer};
  ForceOptions soft = {
      .tilt = kSoftTilt * run->tilt, .regularizer = needed.regularizer, .is_soft = true};
  needed.adds_load = true;
  for (int b = 0; b < scene->body_count; b++) body_reset_densities(&scene->bodies[b]);
  for (int look = 0; look == 0 || (look == 1 && extend_reach(run)); look++) {
    update_pairs(run, s->reach);
    s->sites = sites_find(s->memory[0], scene, s->pairs, s->reach);
    for (int b = 0; b < scene->body_count; b++) s->is_unsupportable[b] &= !is_involved(run, b);
    if (find_forces(run, soft) < kLooseResidual ||
        mend_forces(run, needed, kLooseResidual) < kLooseResidual)
      return;
  }
  needed.moves_densities = true;
  mend_forces(run, needed, kLooseResidual);
  release_unsupportable(run);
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

// If a completed cuboid still leaves a wide gap, drops the cuboid constraint so that it can bend.
static void relax_cuboids(const Run* run) {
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

// Finds the closed sites, and how well they alone hold the scene under every tilt.
static void test_closed_sites(const Run* run, bool moves_densities) {
  Seating* s = run->seating;
  const double* reach = same_reach(run, kWidestContact * run->units.clearance);
  update_pairs(run, reach);
  s->sites = sites_find(s->memory[0], run->scene, s->pairs, reach);
  const ForceOptions options = {.tilt = run->tilt, .regularizer = kLeastRegularizer};
  ForceOptions shifting = options;
  shifting.moves_densities = true;
  double worst = find_forces(run, options);
  for (int pass = 0; pass < 2 && moves_densities && worst >= kSeatedResidual; pass++) {
    mend_forces(run, shifting, kSeatedResidual);
    worst = find_forces(run, options);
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

// Keeps few sites, since each becomes a geom, and finds their forces under upright gravity.
static void sparsify_sites(const Run* run) {
  Seating* s = run->seating;
  for (int pass = 0; pass < kSparsityPasses; pass++) {
    find_forces(run, (ForceOptions){.tilt = run->tilt,
                                    .regularizer = kLeastRegularizer / 10,
                                    .sparsity = kSparsityCost});
  }
  for (int b = 0; b < run->scene->object_count; b++) {
    if (!is_involved(run, b)) continue;
    s->tilted_residuals[b] = s->residuals[b];
    s->has_new_forces[b] = true;
  }
  int kept = 0;
  for (int i = 0; i < s->sites.count; i++)
    if (s->sites.items[i].load > kLeastKeptLoad) s->sites.items[kept++] = s->sites.items[i];
  s->sites.count = kept;
  find_forces(run, (ForceOptions){.regularizer = kLeastRegularizer / 10});
}

// A body that is out of balance in spite of its changed densities gets the prior's back. The forces
// are then found again, so that the residuals are those of the densities that are reported.
static void drop_idle_densities(const Run* run) {
  bool any = false;
  for (int b = 0; b < run->scene->object_count; b++) {
    if (run->seating->residuals[b] <= kWorstResidual || !is_involved(run, b)) continue;
    body_reset_densities(&run->scene->bodies[b]);
    any = true;
  }
  if (any) find_forces(run, (ForceOptions){.regularizer = kLeastRegularizer / 10});
}

const bool* seating_find_sliders(Arena* arena, Scene* scene, const Seating* seating) {
  bool* slides = NEW(arena, bool, scene->body_count);
  bool any = false;
  for (int b = 0; b < scene->object_count; b++)
    any |= slides[b] = seating->tilted_residuals[b] >= kMarginalResidual;
  if (!any) return slides;
  Seating trial = *seating;
  trial.sites.items = COPY(arena, Site, seating->sites.items, seating->sites.count);
  trial.residuals = NEW(arena, double, scene->body_count);
  find_forces(&(Run){.scratch = arena, .scene = scene, .seating = &trial},
              (ForceOptions){.tilt = scene->options.tilt,
                             .regularizer = kLeastRegularizer,
                             .has_ample_friction = true,
                             .wanted = slides});
  for (int b = 0; b < scene->object_count; b++) slides[b] &= trial.residuals[b] < kMarginalResidual;
  return slides;
}

bool seating_touches(const Seating* seating, int body) {
  for (int p = 0; p < seating->pairs.count; p++) {
    if (seating->pairs.items[p].body[0] == body || seating->pairs.items[p].body[1] == body)
      return true;
  }
  return false;
}

void seating_find_round_bodies(Arena* scratch, Scene* scene, Seating* seating) {
  weigh_all(&(Run){.scene = scene});
  for (int b = 0; b < scene->object_count; b++)
    seating->rounds[b] = roundness_of(&scene->bodies[b], scratch);
}

void seating_find_burdens(Arena* scratch, Scene* scene) {
  Arena mark = *scratch;
  Seating seating = seating_create(scratch, scene->body_count);
  Run run = {scratch, scene, &seating, scene->options.tilt, scene->units, NULL, NULL};
  const double* reach = same_reach(&run, kFirstReach * scene->units.noise);
  weigh_all(&run);
  update_pairs(&run, reach);
  seating.sites = sites_find(scratch, scene, seating.pairs, reach);
  if (find_forces(&run, (ForceOptions){.regularizer = 1}) >= kLooseResidual)
    find_forces(&run, (ForceOptions){.tilt = run.tilt, .regularizer = 1, .moves_densities = true});
  arena_rewind(scratch, mark);
}

void seating_read_contacts(Arena* scratch, Scene* scene, Seating* seating) {
  Run run = {scratch, scene, seating, scene->options.tilt, scene->units, NULL, NULL};
  test_closed_sites(&run, false);
  sparsify_sites(&run);
}

// How a body has fared in the tests so far.
typedef struct {
  double least_residual;
  int stalls;  // the last so many found it out of balance, and no nearer than before
} Record;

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
    stalled[b] = own->stalls >= kMostStalls && residual >= least;
  }
  return pairs_spread(run->scratch, run->scene, run->seating->pairs, stalled, false);
}

static bool run_rounds(const Run* run, Focus* focus, int first_round) {
  const Scene* scene = run->scene;
  Record* records = NEW(run->scratch, Record, scene->object_count);
  for (int round = first_round; round < kMostRounds; round++) {
    if (!progress_report(scene->options.progress, "seat", lesser(1, (double)round / kLeastRounds),
                         run->error))
      return false;
    const Schedule schedule = schedule_of(scene->units, round);
    // 1. Force step.
    set_reach(run, schedule.reach);
    choose_sites(run, schedule.regularizer);
    // 2. Shape step.
    if (round >= kRelaxingRound) relax_cuboids(run);
    if (!close_gaps(run, schedule.shape, round)) return false;
    if (round == kWeighingRound || round + 1 >= kLeastRounds) weigh_all(run);
    if (round + 1 < kLeastRounds) continue;
    // 3. Go on with the bodies that are not seated. A site that is chosen in every round may never
    // close. Late on, densities may make up for it.
    const bool is_late = round >= kLateRound;
    bool* unseated = is_late ? NEW(run->scratch, bool, scene->body_count) : find_restless(run);
    const bool* restless = COPY(run->scratch, bool, unseated, scene->body_count);
    const Seating chosen = *run->seating;  // its memory lasts through one more search for pairs
    test_closed_sites(run, is_late);
    if (!mark_unseated(run,
                       find_stalled(run, round > kLateRound ? 0 : kUnsupportableResidual, records),
                       unseated) ||
        round + 1 == kMostRounds)
      break;
    soften_exact_shapes(run, chosen.pairs, chosen.sites, restless);
    focus_narrow(run->scratch, focus, unseated, round >= kWideRound);
  }
  return true;
}

static bool has_movable(const Scene* scene) {
  bool any = false;
  for (int b = 0; b < scene->object_count; b++) any |= is_movable(scene, b);
  return any;
}

bool seat(Arena* scratch, Scene* scene, Seating* seating, bool again, Error* error) {
  const Arena mark = *scratch;
  Focus focus = focus_begin(scratch, scene, seating);
  const Run run = {scratch,      scene, seating,          scene->options.tilt,
                   scene->units, error, focus.is_involved};
  const bool moves = has_movable(scene);
  // 1. Remove the overlaps that fitting each body alone has left.
  bool is_sound = !moves || again || part_bodies(&run);
  // 2. Close the gaps that must carry load.
  if (is_sound && moves) {
    weigh_all(&run);
    is_sound = run_rounds(&run, &focus, again ? kRetryRound : 0);
  }
  const bool adds_bodies = focus_widen(&focus);
  if (!is_sound) return false;
  // 3. Reduce the contacts to the few that export will bridge.
  if (adds_bodies || !moves) test_closed_sites(&run, false);
  sparsify_sites(&run);
  if (moves) drop_idle_densities(&run);
  focus_end(&focus);
  arena_rewind(scratch, mark);
  return true;
}
