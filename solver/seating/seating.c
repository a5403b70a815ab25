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

#include "solver/alike/members.h"
#include "solver/alike/tuning.h"
#include "solver/seating/choice.h"
#include "solver/seating/focus.h"
#include "solver/seating/shapes.h"
#include "solver/seating/unseated.h"
#include "solver/tuning.h"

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
                   .sought_base = NEW(arena, bool, body_count),
                   .avoids_wall_friction = NEW(arena, bool, body_count),
                   .is_unsupportable = NEW(arena, bool, body_count),
                   .has_new_forces = NEW(arena, bool, body_count),
                   .is_disturbed = all};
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

static bool run_rounds(const Run* run, Focus* focus, int first_round) {
  const Scene* scene = run->scene;
  Record* records = NEW(run->scratch, Record, scene->object_count);
  for (int round = first_round; round < kMostRounds; round++) {
    if (!progress_report(scene->options.progress, "seat", lesser(1, (double)round / kLeastRounds),
                         run->error))
      return false;
    const Schedule schedule = schedule_of(scene->units, round);
    // 1. Force step.
    choose_sites(run, schedule.reach, schedule.regularizer);
    // 2. Shape step.
    if (round >= kRelaxingRound) relax_cuboids(run);
    if (!close_gaps(run, schedule.shape, round)) return false;
    if (round == kWeighingRound || round + 1 >= kLeastRounds) weigh_all(run);
    if (round + 1 < kLeastRounds) continue;
    // 3. Go on with the bodies that are not seated.
    const bool* unseated = find_unseated(run, round, records);
    if (!unseated) break;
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
