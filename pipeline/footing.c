#include "pipeline/footing.h"

#include "pipeline/retry.h"

// In the last of so many trials, all bodies have feet.
enum { MOST_TRIALS = 5 };

static Estimate* copy_of(Arena* arena, const Estimate* estimate) {
  Estimate* copy = COPY(arena, Estimate, estimate, 1);
  copy->bodies = COPY(arena, EstimatedBody, estimate->bodies, estimate->body_count);
  return copy;
}

static bool give_feet(Estimate* estimate, int body) {
  const bool was_bare = estimate->bodies[body].is_bare;
  estimate->bodies[body].is_bare = false;
  return was_bare;
}

// Marks the free bodies that touch a marked one. Returns whether there are any.
static bool widen(Arena* arena, const Estimate* estimate, bool* is_marked) {
  const bool* before = COPY(arena, bool, is_marked, estimate->body_count);
  bool any = false;
  for (int i = 0; i < 2 * estimate->contact_count; i++) {
    const int *pair = estimate->contacts[i / 2].body, from = pair[i % 2], to = pair[1 - i % 2];
    if (before[from] && !before[to] && !estimate->bodies[to].is_static) any = is_marked[to] = true;
  }
  return any;
}

// Gives feet to the bodies that failed. If those all have some, the nearest bare bodies in the same
// pile get them, unless all that failed is a nudge. Returns whether any body gets feet.
static bool add_feet(Arena* arena, const Trial* trial, Estimate* estimate) {
  bool* is_marked = NEW(arena, bool, estimate->body_count);
  bool any = false;
  for (int b = 0; b < estimate->object_count; b++) {
    if (!needs_more_margin(trial->outcomes[b])) continue;
    any |= give_feet(estimate, b);
    is_marked[b] = trial->outcomes[b] > OUTCOME_FRAGILE;
  }
  while (!any && widen(arena, estimate, is_marked)) {
    for (int b = 0; b < estimate->object_count; b++) any |= is_marked[b] && give_feet(estimate, b);
  }
  return any;
}

bool trial_with_fewest_feet(Arena* arena, const Estimate* estimate, TrialOptions options,
                            Stopwatch* stopwatch, Trial* trial, Error* error) {
  const Estimate* earlier = options.earlier ? options.earlier->estimate : NULL;
  Estimate* next = copy_of(arena, estimate);
  for (int b = 0; b < next->object_count && !options.model; b++)
    next->bodies[b].is_bare = next->bodies[b].is_light && (!earlier || earlier->bodies[b].is_bare);
  for (int count = 1;; count++) {
    Trial latest;
    if (!trial_run(arena, next, options, stopwatch, &latest, error)) return false;
    if (count == 1 || compare_outcomes(&latest, trial) < 0) *trial = latest;
    options.earlier = COPY(arena, Trial, &latest, 1);
    next = copy_of(arena, next);
    if (!add_feet(arena, &latest, next)) return true;
    for (int b = 0; b < next->object_count && count + 1 == MOST_TRIALS; b++) give_feet(next, b);
  }
}
