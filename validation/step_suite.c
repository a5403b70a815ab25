// Step size: the largest step at which the scene rests.
#include "validation/diagnosis.h"
#include "validation/step_flags.h"
#include "validation/suites.h"

// The sweep doubles the step in use this often. Where that step fails, it halves it until the scene
// rests, but not below this many seconds: a scene that needs less has another fault.
enum { DOUBLINGS = 6, HALVINGS = 6, STEP_SIZES = HALVINGS + 1 + DOUBLINGS };
static const double kShortestStep = 0.4e-3;
// The tested model's own integrator, and those of the three usual ones that differ from it.
enum { MOST_INTEGRATORS = 4 };

typedef struct {
  int integrator, power;  // the step is the tested model's times 2^power
} Setting;

typedef struct {
  const TestedModel* tested;
  double seconds;
  int integrators[MOST_INTEGRATORS], integrator_count;
  LIST(Setting) settings;
  Settled* own;  // the run with the tested model's own setting, which is the first
} Sweep;

static void try_setting(const void* context, int index, Arena* arena, Arena* scratch,
                        Case* result) {
  (void)scratch;
  const Sweep* sweep = context;
  Setting setting = sweep->settings.items[index];
  SettlePlan plan = settle_plan(sweep->tested, sweep->seconds);
  plan.integrator = setting.integrator;
  plan.timestep = ldexp(plan.timestep, setting.power);
  plan.substeps = imax(1, (int)lround(ldexp(plan.substeps, -setting.power)));
  plan.stops_at_fault = true;
  Settled settled;
  settle_run(arena, sweep->tested, plan, &settled, NULL);
  if (setting.power == 0 && setting.integrator == sweep->integrators[0]) *sweep->own = settled;

  const char* name =
      arena_format(arena, "%s, %g ms", integrator_name(setting.integrator), 1000 * plan.timestep);
  *result = (Case){.check = check_passed(name, NULL),
                   .figures.step = {.timestep = plan.timestep},
                   .samples = settled.worst,
                   .sample_count = settled.sample_count};
  StepFigures* figures = &result->figures.step;
  for (int i = 0; i < settled.sample_count; i++) {
    figures->drift = greater(figures->drift, settled.worst[i].drift);
    figures->penetration = greater(figures->penetration, settled.worst[i].penetration);
  }
  const Check failure = diagnose(arena, sweep->tested, &settled).first;
  if (failure.status != STATUS_FAIL) return;
  result->check = check_failed(name, failure.cause, failure.time,
                               arena_format(arena, "%s: %s", failure.name, failure.detail));
}

// Runs the settings that wait, and files each under its integrator and its step size.
static bool run_settings(Arena* arena, Sweep* sweep, Case (*grid)[STEP_SIZES], Error* error) {
  Cases cases = cases_create(arena, sweep->settings.count);
  if (!run_cases(arena, sweep->tested, SUITE_STEP, try_setting, sweep, cases, error)) return false;
  for (int i = 0; i < cases.count; i++) {
    Setting setting = sweep->settings.items[i];
    int row = 0;
    while (sweep->integrators[row] != setting.integrator) row++;
    grid[row][HALVINGS + setting.power] = cases.items[i];
  }
  sweep->settings.count = 0;
  return true;
}

static bool run_sweep(Arena* arena, Sweep* sweep, Case (*grid)[STEP_SIZES], Error* error) {
  const int usual[] = {mjINT_EULER, mjINT_IMPLICITFAST, mjINT_RK4};
  sweep->integrators[sweep->integrator_count++] = sweep->tested->model.opt.integrator;
  for (size_t i = 0; i < sizeof usual / sizeof *usual; i++)
    if (usual[i] != sweep->integrators[0]) sweep->integrators[sweep->integrator_count++] = usual[i];
  for (int power = 0; power <= DOUBLINGS; power++) {
    for (int i = 0; i < sweep->integrator_count; i++)
      PUSH(arena, sweep->settings, (Setting){sweep->integrators[i], power});
  }
  if (!run_settings(arena, sweep, grid, error)) return false;
  double own = sweep->tested->model.opt.timestep;
  for (int power = -1; power >= -HALVINGS && ldexp(own, power) >= kShortestStep; power--) {
    for (int i = 0; i < sweep->integrator_count; i++) {
      if (grid[i][HALVINGS + power + 1].check.status == STATUS_FAIL)
        PUSH(arena, sweep->settings, (Setting){sweep->integrators[i], power});
    }
    if (!run_settings(arena, sweep, grid, error)) return false;
  }
  return true;
}

// A step size counts only if the scene also rests at every smaller one that was tried.
static Case largest_step(const Case* steps, int integrator) {
  const char* name = integrator_name(integrator);
  Case largest = {
      .check = check_failed(name, CAUSE_NONE, NAN, "it rests at no step that was tried"),
      .figures.step = {NAN, NAN, NAN}};
  for (int r = 0; r < STEP_SIZES && steps[r].check.status != STATUS_FAIL; r++) {
    if (steps[r].check.status != STATUS_PASS) continue;
    largest.check = check_passed(name, r == STEP_SIZES - 1 ? "no larger step was tried" : NULL);
    largest.figures = steps[r].figures;
  }
  return largest;
}

bool step_suite(Arena* arena, const TestedModel* tested, Validation* validation, Error* error) {
  SuiteResult* suite = &validation->suites[SUITE_STEP];
  Settled own = {0};
  Sweep sweep = {.tested = tested, .seconds = suite->seconds, .own = &own};
  Case grid[MOST_INTEGRATORS][STEP_SIZES] = {0};
  if (!run_sweep(arena, &sweep, grid, error)) return false;

  suite->cases = (Cases){NEW(arena, Case, MOST_INTEGRATORS * STEP_SIZES), 0};
  validation->largest_steps = cases_create(arena, sweep.integrator_count);
  for (int i = 0; i < sweep.integrator_count; i++) {
    validation->largest_steps.items[i] = largest_step(grid[i], sweep.integrators[i]);
    for (int r = 0; r < STEP_SIZES; r++)
      if (grid[i][r].check.name) suite->cases.items[suite->cases.count++] = grid[i][r];
  }
  flag_time_constants(arena, &tested->model, validation);
  if (!flag_travel(arena, tested, own.bodies, validation, error)) return false;

  suite->status = STATUS_PASS;
  const Check failure = diagnose(arena, tested, &own).first;
  if (failure.status == STATUS_FAIL) suite_add_failure(arena, suite, failure);
  const Case* largest = &validation->largest_steps.items[0];
  suite->note = largest->check.status == STATUS_FAIL
                    ? largest->check.detail
                    : arena_format(arena, "with %s it rests up to a step of %g ms%s",
                                   validation->integrator, 1000 * largest->figures.step.timestep,
                                   largest->check.detail ? ", the largest tried" : "");
  return true;
}
