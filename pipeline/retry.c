#include "pipeline/retry.h"

#include "pipeline/footing.h"
#include "pipeline/island_runs.h"

// The nudges of an island of more objects than this take about as long as a whole fit.
enum { LARGEST_CHEAP_ISLAND = 8 };

static int count_as_bad_as(const Trial* trial, Outcome outcome) {
  int count = 0;
  for (int b = 0; b < trial->estimate->object_count; b++) count += trial->outcomes[b] >= outcome;
  return count;
}

static double worst_forecast(const Trial* trial) {
  double worst = 0;
  for (int b = 0; b < trial->estimate->object_count; b++)
    worst = greater(worst, trial->objects[b].forecast);
  return worst;
}

int compare_outcomes(const Trial* a, const Trial* b) {
  // What counts most is how many objects were not shown to rest.
  const Outcome order[] = {OUTCOME_UNPROVEN, OUTCOME_MOVED, OUTCOME_NO_MARGIN, OUTCOME_FRAGILE,
                           OUTCOME_SHIFTED};
  for (size_t i = 0; i < sizeof order / sizeof *order; i++) {
    if (order[i] == OUTCOME_FRAGILE && a->collapses != b->collapses)
      return a->collapses - b->collapses;
    const int difference = count_as_bad_as(a, order[i]) - count_as_bad_as(b, order[i]);
    if (difference != 0) return difference;
  }
  return 0;
}

bool trial_is_better(const Trial* a, const Trial* b) {
  const int order = compare_outcomes(a, b);
  return order ? order < 0 : worst_forecast(a) < worst_forecast(b);
}

static bool is_cheap(const TrialRuns* runs) {
  return runs->island.objects.count <= LARGEST_CHEAP_ISLAND;
}

static Outcome worst_outcome(const Trial* trial, const TrialRuns* runs) {
  Outcome worst = OUTCOME_RESTS;
  for (int i = 0; i < runs->island.objects.count; i++) {
    const Outcome outcome = trial->outcomes[runs->island.objects.items[i]];
    if (outcome > worst) worst = outcome;
  }
  return worst;
}

// Whether an island is dear to retry, has its margins, and survives most nudges.
static bool is_good_enough(const Trial* trial, const TrialRuns* runs) {
  return !is_cheap(runs) && worst_outcome(trial, runs) <= OUTCOME_FRAGILE &&
         (!runs->nudged || 2 * scene_failures(&runs->tested, runs->nudged) < NUDGE_COUNT);
}

// Marks the objects that more margin may help. False if there are none, or if a free object is in
// mid-air, which no retry can mend.
static bool choose_for_retry(const Trial* trial, bool is_first, bool* needs_margin) {
  bool any = false;
  for (const TrialRuns* runs = trial->islands; runs < trial->islands + trial->island_count;
       runs++) {
    const bool is_left = !is_first && is_good_enough(trial, runs);
    for (int i = 0; i < runs->island.objects.count; i++) {
      const int b = runs->island.objects.items[i];
      const EstimatedBody* body = &trial->estimate->bodies[b];
      if (!body->is_static && body->fault == FAULT_UNSUPPORTED) return false;
      any |= needs_margin[b] = !is_left && needs_more_margin(trial->outcomes[b]);
    }
  }
  return any;
}

static bool has_cheap_retry(const Trial* trial) {
  for (const TrialRuns* runs = trial->islands; runs < trial->islands + trial->island_count; runs++)
    if (is_cheap(runs) && needs_more_margin(worst_outcome(trial, runs))) return true;
  return false;
}

// Whether a retry shows that more are not worth their time. One that came out no better than the
// best attempt does if the best has its margins and only dear islands are left, or if the solver
// found the same bodies out of balance twice: a wider margin only asks more of them.
static bool is_in_vain(const Trial* best, const Trial* before, const Trial* latest) {
  if (compare_outcomes(latest, best) < 0) return false;
  if (count_as_bad_as(best, OUTCOME_NO_MARGIN) == 0) return !has_cheap_retry(latest);
  bool any = false;
  for (int b = 0; b < latest->estimate->object_count; b++) {
    const bool is_unbalanced = latest->estimate->bodies[b].fault == FAULT_UNBALANCED;
    if (is_unbalanced != (before->estimate->bodies[b].fault == FAULT_UNBALANCED)) return false;
    any |= is_unbalanced;
  }
  return any;
}

// Whether no loaded contact pushes a body up at less than about 65° from the vertical.
static bool is_pinched(const Estimate* estimate, int b) {
  static const double kLeastLift = 0.4;
  for (const Contact* at = estimate->contacts; at < estimate->contacts + estimate->contact_count;
       at++) {
    const int sign = (at->body[1] == b) - (at->body[0] == b);
    if (at->force > 0 && sign * at->normal.z > kLeastLift) return false;
  }
  return !estimate->bodies[b].is_static;
}

bool choose_pinched(const Trial* trial, bool* is_chosen) {
  bool any = false;
  for (int b = 0; b < trial->estimate->object_count; b++)
    any |= is_chosen[b] = trial->outcomes[b] >= OUTCOME_NO_MARGIN && is_pinched(trial->estimate, b);
  return any;
}

bool choose_failing(const Trial* trial, bool* is_failing) {
  bool any = false;
  for (int rule = 0; rule < 3 && !any; rule++) {
    for (int b = 0; b < trial->estimate->object_count; b++) {
      is_failing[b] =
          rule == 0
              ? trial->estimate->bodies[b].fault != FAULT_NONE || trial->estimate->bodies[b].is_held
              : trial->outcomes[b] == (rule == 1 ? OUTCOME_MOVED : OUTCOME_NO_MARGIN);
      any |= is_failing[b];
    }
  }
  return any;
}

static bool is_same_cloud(const Cloud* a, const Cloud* b) {
  return a->count && a->count == b->count && distance2(a->points[0], b->points[0]) == 0;
}

const Estimate* unchanged_bodies(Arena* arena, const Observation* earlier, const Estimate* estimate,
                                 const Observation* regrouped) {
  Estimate* kept = NEW(arena, Estimate, 1);
  *kept = (Estimate){.bodies = NEW(arena, EstimatedBody, regrouped->object_count),
                     .world_to_model = estimate->world_to_model};
  for (const ObservedObject* now = regrouped->objects;
       now < regrouped->objects + regrouped->object_count; now++) {
    for (int b = 0; b < earlier->object_count; b++) {
      if (estimate->bodies[b].fault != FAULT_NONE ||
          !is_same_cloud(&now->cloud, &earlier->objects[b].cloud) ||
          now->mesh.vertices != earlier->objects[b].mesh.vertices)
        continue;
      kept->bodies[kept->object_count] = estimate->bodies[b];
      kept->bodies[kept->object_count++].name = now->name;
      break;
    }
  }
  return kept;
}

bool check_estimate(Arena* arena, const Solver* solver, TrialOptions options, Stopwatch* stopwatch,
                    Trial* trial, Error* error) {
  const Estimate estimate = solver_estimate(solver, arena);
  stopwatch->seconds.estimate += stopwatch_lap(stopwatch);
  return trial_with_fewest_feet(arena, &estimate, options, stopwatch, trial, error);
}

bool retry_estimate(Arena* arena, Solver* solver, int retries, TrialOptions options,
                    Stopwatch* stopwatch, Trial* best, int* attempts, Error* error) {
  Trial latest = *best;
  bool* needs_margin = NEW(arena, bool, latest.estimate->object_count);
  bool may_gain = true;
  for (*attempts = 1;
       *attempts <= retries && may_gain && choose_for_retry(&latest, *attempts == 1, needs_margin);
       ++*attempts) {
    options.earlier = COPY(arena, Trial, &latest, 1);
    if (!solver_reseat(solver, needs_margin, error) ||
        !check_estimate(arena, solver, options, stopwatch, &latest, error)) {
      // After a numerical failure the earlier attempts still stand.
      if (error->kind != ERROR_INTERNAL) return false;
      PUSH(arena, best->warnings,
           arena_format(arena, "attempt %d broke down: %s", *attempts + 1, error->message));
      *error = (Error){0};
      break;
    }
    may_gain = !is_in_vain(best, options.earlier, &latest);
    if (trial_is_better(&latest, best)) *best = latest;
  }
  return !best->at_rest || count_as_bad_as(best, OUTCOME_NO_MARGIN) == 0 ||
         trial_confirm(arena, options, stopwatch, best, error);
}

bool check_and_retry(Arena* arena, Solver* solver, int retries, TrialOptions options,
                     Stopwatch* stopwatch, Trial* best, int* attempts, Error* error) {
  return check_estimate(arena, solver, options, stopwatch, best, error) &&
         retry_estimate(arena, solver, retries, options, stopwatch, best, attempts, error);
}
