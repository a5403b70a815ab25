#include "pipeline/export/reseat.h"

#include "core/groups.h"
#include "core/text.h"
#include "pipeline/export/stored_views.h"
#include "pipeline/options.h"
#include "pipeline/retry.h"

// In the second round, the objects that failed keep their hulls, and in the third their whole
// piles.
enum { MOST_ROUNDS = 3 };

// `frozen` may be NULL.
static bool seat(Pipeline* run, const Observation* observation, const Estimate* previous,
                 const bool* frozen, Trial* trial, Error* error) {
  SolverOptions options = options_for_solver(run->options);
  options.method = METHOD_SEAT;
  options.share_shapes = false;  // the stored groups are declared
  options.previous = previous;
  options.frozen = options.rigid = frozen;
  Arena* trial_arena = arena_child(run->arena);
  Solver* solver;
  int attempts = 0;
  if (!solver_run(run->arena, observation, options, &solver, error) ||
      !check_and_retry(trial_arena, solver, run->options->retries, run_trial_options(run),
                       &run->stopwatch, trial, &attempts, error))
    return false;
  run->attempts += attempts;
  // With the errors of two shapes and no pictures, even a scene that has its margin gets a long
  // run.
  return !trial->at_rest || trial->is_confirmed ||
         trial_confirm(trial_arena, run_trial_options(run), &run->stopwatch, trial, error);
}

bool seat_frozen(Pipeline* run, const StoredScene* scene, Trial* trial, Error* error) {
  bool* frozen = NEW(run->arena, bool, scene->model.object_count);
  for (int b = 0; b < scene->model.object_count; b++) frozen[b] = true;
  return seat(run, observation_with_views(run->arena, scene, run->options->threads),
              &scene->estimate, frozen, trial, error);
}

// Marks the objects that fail in `trial`, and those that share their shapes. With `whole_piles`,
// it also marks all that these carry or rest on, directly or not. False if it marks no new one.
static bool spare_failing(Arena* arena, const Trial* trial, const Estimate* stored,
                          bool whole_piles, bool* is_spared) {
  const int count = stored->object_count;
  int* groups = groups_create(arena, count);
  for (int b = 0; b < count; b++) {
    for (int other = 0; other < b; other++) {
      if (texts_match(stored->bodies[b].shape_group, stored->bodies[other].shape_group))
        groups_join(groups, b, other);
    }
  }
  for (int i = 0; i < stored->contact_count && whole_piles; i++)
    groups_join(groups, stored->contacts[i].body[0], stored->contacts[i].body[1]);
  bool *is_failing = NEW(arena, bool, count), *has_failure = NEW(arena, bool, count), any = false;
  choose_failing(trial, is_failing);
  for (int b = 0; b < count; b++)
    has_failure[group_of(groups, b)] |= is_failing[b] && !stored->bodies[b].is_held;
  for (int b = 0; b < count; b++) {
    any |= has_failure[group_of(groups, b)] && !is_spared[b];
    is_spared[b] |= has_failure[group_of(groups, b)];
  }
  return any;
}

bool seat_light(Pipeline* run, const StoredScene* scene, Trial* trial, bool* is_light,
                Error* error) {
  const Observation* observation = observation_with_views(run->arena, scene, run->options->threads);
  Estimate start = scene->estimate;
  start.bodies = COPY(run->arena, EstimatedBody, start.bodies, start.body_count);
  bool* is_spared = NEW(run->arena, bool, start.object_count);
  for (int round = 1;; round++) {
    // The solver leaves a frozen shape alone if that is said to be light already.
    for (int b = 0; b < start.object_count; b++) start.bodies[b].is_light = is_spared[b];
    Trial latest;
    if (!seat(run, observation, &start, round > 1 ? is_spared : NULL, &latest, error)) return false;
    if (round == 1 || latest.at_rest) {
      *trial = latest;
      for (int b = 0; b < start.object_count; b++) is_light[b] = !is_spared[b];
    }
    if (latest.at_rest || round == MOST_ROUNDS ||
        !spare_failing(run->arena, &latest, &start, round > 1, is_spared))
      return true;
  }
}
