// Settle: does the scene stay where it starts, how much tilt does it take to move it, and does it
// survive a nudge?
#include "validation/diagnosis.h"
#include "validation/geoms.h"
#include "validation/suites.h"

// The tilted conditions are tried with each of these degrees.
static const double kTilts[] = {1, 2, 5, 10, 20};
enum { TILT_COUNT = sizeof kTilts / sizeof *kTilts };

// The next smaller of the usual tilts and the one that is asked for; 0 after the last.
static double next_tilt(double angle, double limit) {
  double next = limit < angle ? limit : 0;
  for (int i = 0; i < TILT_COUNT; i++)
    if (radians(kTilts[i]) < angle) next = greater(next, radians(kTilts[i]));
  return next;
}

// Lowers the tilt until each body at rest has survived one. One that hangs just follows gravity.
static bool find_tilts(Arena* arena, const TestedModel* tested, Cases bodies, Error* error) {
  int open = 0;
  for (int i = 0; i < bodies.count; i++) {
    if (bodies.items[i].check.status != STATUS_PASS || tested->bodies[i].hangs) continue;
    bodies.items[i].figures.settle.tilt = 0;
    open++;
  }
  SettlePlan plan = settle_plan(tested, MARGIN_SECONDS);
  plan.tilt = INFINITY;
  while (open > 0) {
    plan.tilt = next_tilt(plan.tilt, tested->options.tilt_limit);
    if (plan.tilt == 0) break;
    if (!progress_report(tested->options.progress, "settle", 1, error)) return false;
    const Failures* failed = settle_under(arena, tested, plan, CONDITION_TILTED);
    for (int i = 0; i < bodies.count; i++) {
      double* tilt = &bodies.items[i].figures.settle.tilt;
      if (*tilt != 0 || failed[i].first) continue;
      *tilt = plan.tilt;
      open--;
    }
  }
  return true;
}

// Counts the nudges after which each body at rest collapses. Returns the gate, which only warns.
static Check try_nudges(Arena* arena, const TestedModel* tested, Cases bodies,
                        Validation* validation) {
  const Failures* failed = settle_nudged(arena, tested, NULL, NULL);
  int worst = 0;
  for (int i = 0; i < bodies.count; i++) {
    if (tested->bodies[i].is_marker) continue;
    bodies.items[i].figures.settle.collapse_share =
        (double)count_rows(failed[i].rows) / NUDGE_COUNT;
    if (count_rows(failed[i].rows) > count_rows(failed[worst].rows)) worst = i;
  }
  const int collapses = scene_failures(tested, failed);
  if (collapses == 0)
    return check_passed("nudge", arena_format(arena, "all bodies survive %d nudges", NUDGE_COUNT));
  const char* detail = arena_format(
      arena, "the scene collapses after %d of %d nudges of %s, most often at \"%s\"", collapses,
      NUDGE_COUNT, length_text(arena, tested->options.drift_limit), bodies.items[worst].check.name);
  PUSH(arena, validation->warnings, detail);
  return (Check){"nudge", STATUS_FLAGGED, CAUSE_NONE, NAN, detail, NULL};
}

// The settle figures at their worst over the bodies.
static SettleFigures worst_figures(Cases bodies) {
  SettleFigures worst = {.tilt = NAN};
  for (int i = 0; i < bodies.count; i++) {
    const SettleFigures* figures = &bodies.items[i].figures.settle;
    worst.drift = fmax(worst.drift, figures->drift);
    worst.penetration = fmax(worst.penetration, figures->penetration);
    worst.jitter = fmax(worst.jitter, figures->jitter);
    worst.tilt = fmin(worst.tilt, figures->tilt);
  }
  return worst;
}

// A gate applies only if all those before it have passed.
static void add_gate(Arena* arena, Checks* gates, const char* name, bool holds,
                     const char* detail) {
  Check gate = {name, holds ? STATUS_PASS : STATUS_FAIL, CAUSE_NONE, NAN, detail, NULL};
  if (gates->count > 0 && gates->items[gates->count - 1].status != STATUS_PASS)
    gate = check_skipped(name, "an earlier gate failed");
  PUSH(arena, *gates, gate);
}

static void add_gates(Arena* arena, const ValidateOptions* options, const Diagnosis* diagnosis,
                      double energy_gain, Checks* gates) {
  SettleFigures worst = worst_figures(diagnosis->bodies);
  const struct {
    const char *name, *unit;
    double value, limit;
  } limits[] = {{"penetration", "mm", worst.penetration, options->penetration_limit},
                {"drift", "mm", worst.drift, options->drift_limit},
                {"jitter", "mm/s", worst.jitter, options->stop_speed},
                {"energy", "mm of height gained", energy_gain, options->energy_limit}};
  bool finite = diagnosis->scene.cause != CAUSE_DIVERGES;
  add_gate(arena, gates, "finite", finite,
           finite ? "no warning from MuJoCo" : diagnosis->scene.detail);
  for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
    add_gate(arena, gates, limits[i].name, limits[i].value <= limits[i].limit,
             arena_format(arena, "%.3g %s; the limit is %g", 1000 * limits[i].value, limits[i].unit,
                          1000 * limits[i].limit));
  }
  if (options->tilt_limit > 0) {
    add_gate(arena, gates, "tilt", !(worst.tilt < options->tilt_limit),
             arena_format(arena, "all bodies survive %g°; the limit is %g°",
                          worst.tilt / radians(1), options->tilt_limit / radians(1)));
  }
}

static void fail_unsteady_bodies(Arena* arena, double limit, Cases bodies) {
  for (int i = 0; i < bodies.count; i++) {
    Case* body = &bodies.items[i];
    if (!(body->figures.settle.tilt < limit)) continue;

    body->check =
        check_failed(body->check.name, CAUSE_UNSTEADY, MARGIN_SECONDS,
                     arena_format(arena, "it moves once gravity tilts by %g°", limit / radians(1)));
  }
}

// A failure of the whole scene is listed unless a body's own failure already explains it.
static bool lists_scene_failure(const TestedModel* tested, const Settled* settled,
                                const Diagnosis* diagnosis) {
  if (diagnosis->scene.cause == CAUSE_DIVERGES)
    return settled->culprit < 0 || tested->slots[settled->culprit] < 0;
  return diagnosis->first.cause == CAUSE_GAINS_ENERGY;
}

// Tells a scene that only creeps past the drift limit from one that gives way.
static void warn_of_creep(Arena* arena, const TestedModel* tested, const Settled* settled,
                          Validation* validation) {
  double left_at = INFINITY;
  for (int i = 0; i < tested->body_count; i++) {
    const SettledBody* body = &settled->bodies[i];
    if (body->violation == VIOLATION_NONE) continue;
    if (body->violation != VIOLATION_DRIFT || body->top_speed > tested->options.stop_speed) return;
    left_at = lesser(left_at, settled->evidence[i].left_at);
  }
  if (settled->is_cut_short || isinf(left_at) || left_at < MARGIN_SECONDS) return;
  PUSH(arena, validation->warnings,
       arena_format(arena,
                    "the scene only creeps, as soft contacts do, and stays within %s for %.3g s; "
                    "if that is long enough, lower seconds (fit tests soft contacts for %d)",
                    length_text(arena, tested->options.drift_limit), left_at, SOFT_REST_SECONDS));
}

bool settle_suite(Arena* arena, const TestedModel* tested, Validation* validation, Error* error) {
  SuiteResult* suite = &validation->suites[SUITE_SETTLE];
  SettlePlan plan = settle_plan(tested, suite->seconds);
  plan.keeps_samples = true;
  plan.progress = tested->options.progress;
  Settled settled;
  if (!settle_run(arena, tested, plan, &settled, error)) return false;
  const Diagnosis diagnosis = diagnose(arena, tested, &settled);
  if (lists_scene_failure(tested, &settled, &diagnosis))
    suite_add_failure(arena, suite, diagnosis.scene);
  warn_of_creep(arena, tested, &settled, validation);
  if (!find_tilts(arena, tested, diagnosis.bodies, error)) return false;
  fail_unsteady_bodies(arena, tested->options.tilt_limit, diagnosis.bodies);

  validation->before = NEW(arena, Affine, tested->model.nbody);
  for (int b = 0; b < tested->model.nbody; b++) validation->before[b] = body_pose(tested->start, b);
  validation->after = settled.after;
  validation->scene = diagnosis.scene;
  suite->cases = diagnosis.bodies;
  add_gates(arena, &tested->options, &diagnosis, settled.energy_gain, &suite->gates);
  if (!progress_report(tested->options.progress, "settle", 1, error)) return false;
  const Check nudge = suite->gates.items[suite->gates.count - 1].status == STATUS_PASS
                          ? try_nudges(arena, tested, diagnosis.bodies, validation)
                          : check_skipped("nudge", "an earlier gate failed");
  PUSH(arena, suite->gates, nudge);
  PUSH(arena, suite->gates, check_skipped("fit", "a model holds no observation to compare with"));
  suite->note =
      diagnosis.scene.cause == CAUSE_DIVERGES
          ? arena_format(arena, "the run broke down at %g s", diagnosis.scene.time)
          : arena_format(arena, "largest drift %s in %g s",
                         length_text(arena, worst_figures(diagnosis.bodies).drift), suite->seconds);
  suite_conclude(arena, suite);
  return true;
}
