// The outer loop of SPARCS, which solves
//
//   minimise  O(shapes)   subject to  C(shapes, densities, friction) = 0,  friction in its cones
//
// C is the net wrench on each body. Normal forces are the gradient of a barrier between hulls
// (barrier.h), so they are smooth in the shapes, and no overlap is ever accepted. The constraints
// are met by an augmented Lagrangian (lagrangian.h), with the penalty ρ and the multipliers λ.
//
// The barrier is zero beyond a distance called the clamp. The loop is also a continuation in that
// distance: a wide clamp finds the contacts, and a narrow one leaves gaps that feet can bridge.
#include "solver/alm/sparcs.h"

#include "solver/alm/shrink.h"
#include "solver/alm/subproblem.h"
#include "solver/alm/tuning.h"
#include "solver/tuning.h"

typedef struct {
  double residual;  // when it last made progress
  int stalls;       // subproblems since then
} History;

// A body that stalls far from balance gets a wider clamp. Once no body is still making progress,
// those near balance get narrower ones. Returns whether all clamps are final.
static bool adapt_clamps(const Scene* scene, const double* residuals, History* histories,
                         double* clamps) {
  const double widest = kWidestClamp * scene->units.noise,
               last = kLastClamp * scene->units.clearance;
  bool waits = false, is_last = true;
  for (int b = 0; b < scene->body_count; b++) {
    History* history = &histories[b];
    if (residuals[b] < kNearBalance) {
      *history = (History){INFINITY, 0};
      continue;
    }
    *history = residuals[b] < kProgress * history->residual
                   ? (History){residuals[b], 0}
                   : (History){history->residual, history->stalls + 1};
    waits |= history->stalls < 2 * kStalls || clamps[b] < widest;
    if (history->stalls >= kStalls) clamps[b] = lesser(widest, clamps[b] / kClampShrink);
  }
  for (int b = 0; b < scene->body_count && !waits; b++) {
    if (residuals[b] >= kNearBalance) continue;
    is_last &= clamps[b] == last;
    clamps[b] = greater(last, kClampShrink * clamps[b]);
  }
  return is_last && !waits;
}

// ρ doubles in the last rounds. Before them it rises only while a body stalls.
static double next_penalty(double penalty, bool is_last, const History* histories, int count) {
  if (is_last) return lesser(2 * penalty, kLastAlmPenalty);
  bool stalls = false;
  for (int b = 0; b < count; b++) stalls |= histories[b].stalls > 0;
  return clamp(penalty * (stalls ? 1.5 : 0.8), kFirstAlmPenalty,
               sqrt(kFirstAlmPenalty * kLastAlmPenalty));
}

static double largest(const double* values, int count) {
  double most = 0;
  for (int i = 0; i < count; i++) most = greater(most, values[i]);
  return most;
}

bool sparcs_run(Arena* scratch, Scene* scene, const bool* is_seated, Sparcs* result, Error* error) {
  const int count = scene->body_count;
  const double first = kFirstClamp * scene->units.noise, last = kLastClamp * scene->units.clearance;
  double* clamps = NEW(scratch, double, count);
  History* histories = NEW(scratch, History, count);
  bool is_warm = false;
  for (int b = 0; b < count; b++) {
    is_warm |= is_seated[b];
    clamps[b] = is_seated[b] || !is_movable(scene, b) ? last : first;
    histories[b].residual = INFINITY;
  }
  // 1. Shrink the bodies until none overlap, since the barrier is infinite in an overlap.
  const double gap = (is_warm ? kLeastGap / 4 : kShrunkGap) * scene->units.clearance;
  if (!shrink_apart(scratch, scene, gap)) {
    return FAIL(error, ERROR_INTERNAL,
                "shrinking could not part the bodies; try the method \"seat\"");
  }
  Continuation continuation = {clamps, kFirstAlmPenalty, kForceCost};
  Arena* arenas[2] = {arena_child(scratch), arena_child(scratch)};
  Subproblem subproblems[2];
  for (int round = 0, last_rounds = 0, dwelt = 0; round < kMostSubproblems; round++) {
    const double done = log(first / lesser(largest(clamps, count), first)) / log(first / last);
    if (!progress_report(scene->options.progress, "sparcs", done, error)) return false;
    // 2. Find the pairs, match the points and weigh the bodies again.
    Subproblem* now = &subproblems[round % 2];
    arena_release(arenas[round % 2]);
    if (!subproblem_create(arenas[round % 2], scene, continuation,
                           round ? &subproblems[(round + 1) % 2] : NULL, now)) {
      return FAIL(error, ERROR_INTERNAL, "two hulls overlap inside the barrier");
    }
    // 3. Test for convergence here, where masses and matches are up to date.
    lagrangian_residuals(&now->problem, &now->at, result->residuals);
    if (last_rounds && largest(result->residuals, count) < kAlmResidual) break;
    if (round + 1 == kMostSubproblems || last_rounds > kMostLastSubproblems) break;
    // 4. Minimise the Lagrangian. Once the clamps are final, rising damping forces convergence.
    if (last_rounds) now->damping = greater(now->damping, pow(3, lesser(last_rounds, 12)));
    now->least_damping = last_rounds ? now->damping : kLeastDamping;
    if (last_rounds) now->small_gain = kLastGain;
    result->solves += subproblem_minimize(arenas[round % 2], now, kSolvesPerSubproblem);
    if (!subproblem_apply(now, scene))
      return FAIL(error, ERROR_INTERNAL, "a hull has no volume left");
    lagrangian_residuals(&now->problem, &now->at, result->residuals);
    // 5. Update the clamps, ρ and λ. Loads spread over the contacts only while the barrier is wide
    // and smooth, so the first clamp is kept for some rounds.
    const bool dwells =
        done == 0 && largest(result->residuals, count) < kNearBalance && dwelt++ < kDwellRounds;
    last_rounds =
        !dwells && adapt_clamps(scene, result->residuals, histories, clamps) ? last_rounds + 1 : 0;
    continuation.penalty = next_penalty(continuation.penalty, last_rounds > 0, histories, count);
    lagrangian_update(&now->problem, &now->at, continuation.penalty);
  }
  arena_release(scratch);
  return true;
}
