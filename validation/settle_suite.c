// Settle: does the scene stay where it starts, and how much tilt does it take to move it?
#include "validation/geoms.h"
#include "validation/suites.h"
#include "validation/watch.h"

#include "simulator/convert.h"

// Gravity is tilted by each of these degrees, four ways, for this many seconds.
static const double kTilts[] = {1, 2, 5, 10, 20};
static const double kTiltSeconds = 1;
enum { TILT_COUNT = sizeof kTilts / sizeof *kTilts, TILT_WAYS = 4 };

typedef struct {
  const TestedModel* tested;
  double angle;
  double* drifts;  // per way, then per body
} Tilting;

static void tilt_one_way(const void* context, int way, Arena* arena, Arena* scratch, Case* unused) {
  (void)arena, (void)unused;
  const Tilting* tilting = context;
  const TestedModel* tested = tilting->tested;
  Vec3 axis = scale(column(frame_around(tested->up), way % 2), way < 2 ? 1 : -1);
  Mat3 turn = rotation_from_vector(scale(axis, tilting->angle));
  WatchPlan plan = watch_plan(tested, kTiltSeconds);
  store_vec(plan.physics.gravity, mat_apply(turn, load_vec(plan.physics.gravity)));
  Watched watched;
  watch_scene(scratch, scratch, tested, &plan, &watched, NULL);
  for (int i = 0; i < tested->body_count; i++) {
    tilting->drifts[way * tested->body_count + i] =
        watched.fault.cause == CAUSE_DIVERGES ? INFINITY
                                              : watched.bodies.items[i].figures.settle.drift;
  }
}

// The next smaller of the usual tilts and the one that is asked for; 0 after the last.
static double next_tilt(double angle, double limit) {
  double next = limit < angle ? limit : 0;
  for (int i = 0; i < TILT_COUNT; i++) {
    if (radians(kTilts[i]) < angle) next = greater(next, radians(kTilts[i]));
  }
  return next;
}

// Lowers the tilt until each body at rest has survived one.
static bool find_tilts(Arena* arena, const TestedModel* tested, Cases bodies, Error* error) {
  int open = 0;
  for (int i = 0; i < bodies.count; i++) {
    if (bodies.items[i].check.status != STATUS_PASS) continue;
    bodies.items[i].figures.settle.tilt = 0;
    open++;
  }
  Tilting tilting = {tested, INFINITY, NEW(arena, double, TILT_WAYS* bodies.count)};
  TestedModel quiet = *tested;
  quiet.options.progress = (Progress){0};
  while (open > 0) {
    tilting.angle = next_tilt(tilting.angle, tested->options.tilt_limit);
    if (tilting.angle == 0) break;
    if (!progress_report(tested->options.progress, "settle", 1, error)) return false;
    run_cases(arena, &quiet, SUITE_SETTLE, tilt_one_way, &tilting, cases_create(arena, TILT_WAYS),
              error);
    for (int i = 0; i < bodies.count; i++) {
      double* tilt = &bodies.items[i].figures.settle.tilt;
      bool survives = *tilt == 0;
      for (int way = 0; way < TILT_WAYS; way++)
        survives &= tilting.drifts[way * bodies.count + i] <= tested->options.drift_limit;
      if (survives) *tilt = tilting.angle;
      open -= survives;
    }
  }
  return true;
}

// The settle figures at their worst over the bodies.
static SettleFigures worst_figures(Cases bodies) {
  SettleFigures worst = {.tilt = NAN};
  for (int i = 0; i < bodies.count; i++) {
    const SettleFigures* figures = &bodies.items[i].figures.settle;
    worst.drift = greater(worst.drift, figures->drift);
    worst.penetration = greater(worst.penetration, figures->penetration);
    worst.jitter = greater(worst.jitter, figures->jitter);
    worst.tilt = fmin(worst.tilt, figures->tilt);
  }
  return worst;
}

// A gate is reached only through those before it.
static void add_gate(Arena* arena, Checks* gates, const char* name, bool holds,
                     const char* detail) {
  Check gate = {name, holds ? STATUS_PASS : STATUS_FAIL, CAUSE_NONE, NAN, detail};
  if (gates->count > 0 && gates->items[gates->count - 1].status != STATUS_PASS)
    gate = check_skipped(name, "an earlier gate failed");
  PUSH(arena, *gates, gate);
}

static void add_gates(Arena* arena, const ValidateOptions* options, const Watched* watched,
                      Checks* gates) {
  SettleFigures worst = worst_figures(watched->bodies);
  const struct {
    const char *name, *unit;
    double value, limit;
  } limits[] = {{"penetration", "mm", worst.penetration, options->penetration_limit},
                {"drift", "mm", worst.drift, options->drift_limit},
                {"jitter", "mm/s", worst.jitter, options->stop_speed},
                {"energy", "mm of height gained", watched->energy_gain, options->energy_limit}};
  bool finite = watched->fault.cause != CAUSE_DIVERGES;
  add_gate(arena, gates, "finite", finite,
           finite ? "no warning from MuJoCo" : watched->fault.detail);
  for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
    add_gate(arena, gates, limits[i].name, limits[i].value <= limits[i].limit,
             arena_format(arena, "%.3g %s; the limit is %g", 1000 * limits[i].value, limits[i].unit,
                          1000 * limits[i].limit));
  }
  if (options->tilt_limit > 0) {
    add_gate(arena, gates, "tilt", worst.tilt >= options->tilt_limit,
             arena_format(arena, "all bodies survive %g°; the limit is %g°",
                          worst.tilt / radians(1), options->tilt_limit / radians(1)));
  }
  PUSH(arena, *gates, check_skipped("fit", "a model holds no observation to compare with"));
}

static void fail_unsteady_bodies(Arena* arena, double limit, Cases bodies) {
  for (int i = 0; i < bodies.count; i++) {
    Case* body = &bodies.items[i];
    if (!(body->figures.settle.tilt < limit)) continue;

    body->check =
        check_failed(body->check.name, CAUSE_UNSTEADY, kTiltSeconds,
                     arena_format(arena, "it moves once gravity tilts by %g°", limit / radians(1)));
  }
}

// A fault of the scene is listed unless a body's own failure already tells it.
static bool needs_listing(const Watched* watched) {
  if (watched_failure(watched) != &watched->fault) return false;
  for (int i = 0; i < watched->bodies.count; i++) {
    Check check = watched->bodies.items[i].check;
    if (check.cause == CAUSE_DIVERGES && check.time == watched->fault.time) return false;
  }
  return true;
}

bool settle_suite(Arena* arena, const TestedModel* tested, Validation* validation, Error* error) {
  SuiteResult* suite = &validation->suites[SUITE_SETTLE];
  WatchPlan plan = watch_plan(tested, suite->seconds);
  plan.keeps_bodies = true;
  plan.progress = tested->options.progress;
  Watched watched;
  Arena* scratch = arena_child(arena);
  if (!watch_scene(arena, scratch, tested, &plan, &watched, error)) return false;
  arena_release(scratch);
  if (needs_listing(&watched)) suite_add_failure(arena, suite, watched.fault);
  if (!find_tilts(arena, tested, watched.bodies, error)) return false;
  fail_unsteady_bodies(arena, tested->options.tilt_limit, watched.bodies);

  validation->before = NEW(arena, Affine, tested->model.nbody);
  for (int b = 0; b < tested->model.nbody; b++) validation->before[b] = body_pose(tested->start, b);
  validation->after = watched.after;
  suite->cases = watched.bodies;
  add_gates(arena, &tested->options, &watched, &suite->gates);
  suite->note =
      watched.fault.cause == CAUSE_DIVERGES
          ? arena_format(arena, "the run broke down at %g s", watched.fault.time)
          : arena_format(arena, "largest drift %s in %g s",
                         length_text(arena, worst_figures(watched.bodies).drift), suite->seconds);
  suite_conclude(arena, suite);
  return true;
}
