// Check and retry: test the solver's estimate in MuJoCo, seat it again with more margin for the
// objects that need it, and keep the best attempt.
#ifndef ATREST_PIPELINE_RETRY_H_
#define ATREST_PIPELINE_RETRY_H_

#include "pipeline/trial.h"
#include "solver/solver.h"

/// Tests the estimate that `solver` holds. `trial` lives in `arena`, which must not be the
/// solver's.
bool check_estimate(Arena* arena, const Solver* solver, TrialOptions options, Stopwatch* stopwatch,
                    Trial* trial, Error* error);

/// Makes up to `retries` more attempts after that one, which `best` holds on entry. `attempts`
/// counts it too. A later attempt that breaks down ends the loop with a warning in `best`. If the
/// best rests without its margin, it must also pass trial_confirm.
bool retry_estimate(Arena* arena, Solver* solver, int retries, TrialOptions options,
                    Stopwatch* stopwatch, Trial* best, int* attempts, Error* error);

/// Both in turn.
bool check_and_retry(Arena* arena, Solver* solver, int retries, TrialOptions options,
                     Stopwatch* stopwatch, Trial* best, int* attempts, Error* error);

/// Marks the objects that are most to blame in a trial: those that the solver finds fault with, or
/// else those that moved, or else those that lack a margin. False if there are none.
bool choose_failing(const Trial* trial, bool* is_failing);

/// Marks the objects that were not shown to rest with their margins, and that only friction on
/// steep faces holds up. False if there are none.
bool choose_pinched(const Trial* trial, bool* is_chosen);

/// Whether more margin, or feet, may help an object with this outcome.
static inline bool needs_more_margin(Outcome outcome) {
  return outcome != OUTCOME_RESTS && outcome != OUTCOME_UNPROVEN;
}

/// Negative if the objects of `a` fared better than those of `b`, and 0 if they fared alike.
int compare_outcomes(const Trial* a, const Trial* b);

/// Whether `a` came closer to rest than `b`.
bool trial_is_better(const Trial* a, const Trial* b);

/// What a fit of `regrouped` can start from: the bodies of `estimate`, which is of `earlier`, that
/// have no fault and the same points and mesh as before, under their new names.
const Estimate* unchanged_bodies(Arena* arena, const Observation* earlier, const Estimate* estimate,
                                 const Observation* regrouped);

#endif  // ATREST_PIPELINE_RETRY_H_
