#include "pipeline/estimation.h"

#include "pipeline/blocked_hollows.h"
#include "pipeline/observe.h"
#include "pipeline/options.h"
#include "pipeline/refit_outcome.h"
#include "pipeline/retry.h"
#include "report/doubts.h"
#include "report/matches.h"
#include "report/shape_groups.h"
#include "simulator/convert.h"

// Each regrouping of found objects seats the whole scene again, as does each revision of a refit.
enum { MOST_REGROUPINGS = 3, MOST_REVISIONS = 3 };
// The pieces that are joined may have this share of the objects' points. If more fail, the scene is
// wrong as a whole, and fusing it until it rests would only hide that.
static const double kMostRegrouped = 0.2;
// Those that are joined before any retry may have this share.
static const double kMostPinched = 0.05;

// What a Trial was made from.
typedef struct {
  Observation* observation;
  Refit* refit;
} Choice;

static void return_to(Pipeline* run, Choice chosen) {
  run->observation = chosen.observation;
  run->refit = chosen.refit;
}

// Whether an earlier result can stand in spite of the error, which is then cleared.
static bool may_go_on(Error* error) {
  if (error->kind == ERROR_CANCELLED || error->kind == ERROR_MEMORY) return false;
  *error = (Error){0};
  return true;
}

static void warn_of_each(Pipeline* run, TextList warnings) {
  for (int i = 0; i < warnings.count; i++) run_warn(run, warnings.items[i]);
}

// `earlier` and `cannot_stand` are as in PerceptionOptions.
static bool perceive_scene(Pipeline* run, const Observation* earlier, const bool* cannot_stand,
                           Error* error) {
  run->observation = NEW(run->arena, Observation, 1);
  const double* region = run->options->region;
  if (region) {
    run->frames.has_region = true;
    run->frames.region = (Box){load_vec(region), load_vec(region + 3)};
  }
  const ObserveOptions options = {.perception = {.single_table = !run->options->scenery,
                                                 .threads = run->options->threads,
                                                 .warn = run_warn,
                                                 .user = run,
                                                 .earlier = earlier,
                                                 .cannot_stand = cannot_stand},
                                  .host = run->job->host,
                                  .on_hosts_table = !run->options->support};
  if (!progress_report(run->progress, "perceive", 0, error) ||
      !observe(run->arena, &run->frames, options, run->observation, error))
    return false;
  run->stopwatch.seconds.perceive += stopwatch_lap(&run->stopwatch);
  return true;
}

// Gives the objects the meshes that they match, and then the masses that they had.
static bool complete_objects(Pipeline* run, Error* error) {
  if (run->refit) run->observation = COPY(run->arena, Observation, run->refit->observation, 1);
  if (run->library && !library_match(run->library, run->refit ? run->refit->has_shape : NULL,
                                     run->observation, error))
    return false;
  if (run->refit) refit_keep_masses(run->arena, run->refit, run->observation);
  run->stopwatch.seconds.perceive += stopwatch_lap(&run->stopwatch);
  return true;
}

// The earlier result or the library may show that the labels are wrong. Sets `regrouped` to better
// ones, as in PerceptionOptions.earlier, or leaves it. Those of the earlier result are not laid
// over a grouping that `is_retry`, since they have failed.
static bool correct_labels(Pipeline* run, bool is_retry, const Observation** regrouped,
                           Error* error) {
  if (!run->stored)
    return !run->library || library_join_pieces(run->library, run->observation, regrouped, error);
  TextList warnings = {0};
  if (!is_retry) *regrouped = refit_relabel(run->arena, run->stored, run->observation, &warnings);
  warn_of_each(run, warnings);
  return true;
}

// As perceive_scene, and then finds which objects are known from the earlier result or the library.
static bool recognize_scene(Pipeline* run, const Observation* earlier, const bool* cannot_stand,
                            Error* error) {
  const Observation* regrouped = NULL;
  if (!perceive_scene(run, earlier, cannot_stand, error) ||
      !correct_labels(run, earlier != NULL, &regrouped, error) ||
      (regrouped && !perceive_scene(run, regrouped, NULL, error)))
    return false;
  const RefitOptions options = {run->frames.has_names, run->library != NULL, !run->options->scenery,
                                run->options->threads};
  if (run->stored) run->refit = refit_create(run->arena, run->stored, run->observation, options);
  return complete_objects(run, error);
}

static double share_of_points(const Observation* observation, const bool* is_marked) {
  double marked = 0, all = 0;
  for (int b = 0; b < observation->object_count; b++) {
    all += observation->objects[b].cloud.count;
    marked += is_marked[b] * observation->objects[b].cloud.count;
  }
  return marked / all;
}

// Gives the pieces that `cannot_stand` to what they touch. Unless that changes their number, the
// run keeps its objects, and `is_joined` is false.
static bool join_pieces(Pipeline* run, const bool* cannot_stand, bool* is_joined, Error* error) {
  const Choice was = {run->observation, run->refit};
  const bool is_found =
      recognize_scene(run, was.refit ? was.refit->perceived : was.observation, cannot_stand, error);
  *is_joined = is_found && run->observation->object_count != was.observation->object_count;
  if (!*is_joined) return_to(run, was);
  return is_found || may_go_on(error);
}

// A small piece that was found without masks, and that slips from between its neighbours, is most
// likely the end of one of them. Retries would take long to prop it up, so it is joined at once.
static bool join_pinched_pieces(Pipeline* run, const Trial* first, bool* is_joined, Error* error) {
  const Observation* found = run->observation;
  bool* is_pinched = NEW(run->arena, bool, found->object_count);
  *is_joined = false;
  return !found->has_found_objects || run->library || run->refit || run->attempts > 0 ||
         run->options->retries == 0 || !choose_pinched(first, is_pinched) ||
         share_of_points(found, is_pinched) > kMostPinched ||
         join_pieces(run, is_pinched, is_joined, error);
}

// The solver lives in `arena`. `previous` may be NULL.
static bool first_attempt(Pipeline* run, Arena* arena, const Estimate* previous, Solver** solver,
                          Trial* trial, Error* error) {
  SolverOptions solving = options_for_solver(run->options);
  solving.previous = run->refit ? &run->refit->previous : previous;
  solving.rigid = run->refit ? run->refit->rigid : NULL;
  solving.frozen = run->refit ? run->refit->frozen : NULL;
  return solver_run(arena, run->observation, solving, solver, error) &&
         check_estimate(run->arena, *solver, run_trial_options(run), &run->stopwatch, trial, error);
}

static bool solve_and_check(Pipeline* run, const Estimate* previous, Trial* best, Error* error) {
  const Observation* found = run->observation;
  Arena* arena = arena_child(run->arena);
  Solver* solver;
  bool is_joined;
  if (!first_attempt(run, arena, previous, &solver, best, error) ||
      !join_pinched_pieces(run, best, &is_joined, error))
    return false;
  if (is_joined) {
    run->attempts++;
    arena_release(arena);
    previous = unchanged_bodies(run->arena, found, best->estimate, run->observation);
    if (!first_attempt(run, arena, previous, &solver, best, error)) return false;
  }
  int attempts = 0;
  const bool is_done =
      retry_estimate(run->arena, solver, run->options->retries, run_trial_options(run),
                     &run->stopwatch, best, &attempts, error);
  run->attempts += attempts;
  arena_release(arena);
  return is_done;
}

// As solve_and_check. A match that is a misfit is withdrawn, and the scene is fitted again from
// where the others stand. One that fails in another way is withdrawn if the scene then rests.
static bool solve_with_matches(Pipeline* run, const Estimate* previous, Trial* best, Error* error) {
  if (!solve_and_check(run, previous, best, error)) return false;
  while (run->library && !best->at_rest) {
    Observation* const matched = run->observation;
    bool are_misfits;
    Observation* without = library_withdraw(run->library, matched, best, &are_misfits);
    if (!without) break;
    Trial trial;
    run->observation = without;
    if (!solve_and_check(run, unchanged_bodies(run->arena, matched, best->estimate, without),
                         &trial, error))
      return false;
    if (!are_misfits && !trial.at_rest) {
      run->observation = matched;
      break;
    }
    *best = trial;
  }
  return true;
}

// As solve_with_matches. In a refit, what was taken over for the objects that fail is given up, and
// the scene is fitted again. That result is taken if it is better.
static bool solve_scene(Pipeline* run, const Estimate* previous, Trial* best, Error* error) {
  if (!solve_with_matches(run, previous, best, error)) return false;
  Trial latest = *best;
  Choice chosen = {run->observation, run->refit};
  for (int round = 0; round < MOST_REVISIONS && run->refit && !latest.at_rest; round++) {
    bool* is_failing = NEW(run->arena, bool, run->observation->object_count);
    Refit* revised = choose_failing(&latest, is_failing)
                         ? refit_revised(run->arena, run->refit, is_failing)
                         : NULL;
    if (!revised) break;
    run->refit = revised;
    if (!complete_objects(run, error) || !solve_with_matches(run, NULL, &latest, error))
      return false;
    if (!trial_is_better(&latest, best)) continue;
    *best = latest;
    chosen = (Choice){run->observation, run->refit};
  }
  return_to(run, chosen);
  return true;
}

// Objects that were found without masks may be mere pieces of objects. While some fail, those are
// given to what they touch, and the scene is fitted again from where the others stand. That result
// is taken only if it is better. At first there were `found` objects.
static bool join_failing_pieces(Pipeline* run, int found, Trial* best, Error* error) {
  Choice chosen = {run->observation, run->refit};
  Trial latest = *best;
  double joined = 0;
  for (int round = 0; round < imin(run->options->retries, MOST_REGROUPINGS); round++) {
    const Observation* earlier = run->observation;
    bool* cannot_stand = NEW(run->arena, bool, earlier->object_count);
    if (!choose_failing(&latest, cannot_stand)) break;
    joined += share_of_points(earlier, cannot_stand);
    if (joined > kMostRegrouped) break;
    bool is_joined;
    if (!join_pieces(run, cannot_stand, &is_joined, error)) return false;
    if (!is_joined) break;
    if (!solve_scene(run, unchanged_bodies(run->arena, earlier, latest.estimate, run->observation),
                     &latest, error)) {
      if (!may_go_on(error)) return false;
      break;
    }
    if (!latest.at_rest || (best->at_rest && !trial_is_better(&latest, best))) continue;
    *best = latest;
    chosen = (Choice){run->observation, run->refit};
  }
  return_to(run, chosen);
  if (run->observation->object_count == found) return true;
  run_warn(run,
           arena_format(
               run->arena,
               "%d of the %d pieces that were found could not stand alone, and are joined to the "
               "objects or the scenery that they touch; check the labels",
               found - run->observation->object_count, found));
  return true;
}

void warn_of_doubts(Pipeline* run, const Estimate* estimate) {
  for (int b = 0; b < estimate->object_count; b++) {
    const EstimatedBody* body = &estimate->bodies[b];
    if (!is_doubtful(body)) continue;
    run_warn(run, arena_format(run->arena, "\"%s\" is doubtful. %s", body->name,
                               doubt_reason(run->arena, body)));
  }
}

bool estimate_scene(Pipeline* run, Trial* best, Error* error) {
  if (!recognize_scene(run, NULL, NULL, error)) return false;
  const int found = run->observation->object_count;
  if (!solve_scene(run, NULL, best, error) ||
      (run->observation->has_found_objects && !join_failing_pieces(run, found, best, error)))
    return false;
  if (run->refit)
    warn_of_each(run, refit_warnings(run->arena, run->refit, run->observation, best->estimate));
  warn_of_each(run, best->warnings);
  for (int i = 0; i < best->compiler_warnings.count; i++)
    run_warn(run, best->compiler_warnings.items[i]);
  warn_of_each(run, blocked_hollow_warnings(run->arena, run->observation, best->estimate,
                                            options_for_solver(run->options)));
  warn_of_each(run, shape_group_warnings(run->arena, run->observation, best->estimate));
  warn_of_each(run, match_warnings(run->arena, run->observation));
  warn_of_doubts(run, best->estimate);
  return true;
}
