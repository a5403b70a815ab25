// Step size: the largest step at which the scene rests, and the signs of one that is too long.
#include "simulator/convert.h"
#include "validation/geoms.h"
#include "validation/suites.h"
#include "validation/watch.h"

// The sweep doubles the step in use this often. Where that step fails, it also halves it.
enum { DOUBLINGS = 4, HALVINGS = 2, RUNGS = HALVINGS + 1 + DOUBLINGS };
// The subject's own integrator, and those of the three usual ones that differ from it.
enum { MOST_INTEGRATORS = 4 };

typedef struct {
  int integrator, power;  // the step is the subject's times 2^power
} Setting;

typedef struct {
  const Subject* subject;
  double seconds;
  int integrators[MOST_INTEGRATORS], integrator_count;
  LIST(Setting) settings;
  Watched* own;  // the run with the subject's own setting, which is the first
} Sweep;

static void try_setting(const void* context, int index, Arena* arena, Arena* scratch,
                        Case* result) {
  const Sweep* sweep = context;
  Setting setting = sweep->settings.items[index];
  WatchPlan plan = watch_plan(sweep->subject, sweep->seconds);
  plan.physics.integrator = setting.integrator;
  plan.physics.timestep = ldexp(plan.physics.timestep, setting.power);
  plan.substeps = imax(1, (int)lround(ldexp(plan.substeps, -setting.power)));
  plan.stops_at_fault = true;
  Watched watched;
  watch_scene(arena, scratch, sweep->subject, &plan, &watched, NULL);
  if (setting.power == 0 && setting.integrator == sweep->integrators[0]) *sweep->own = watched;

  const char* name = arena_format(arena, "%s, %g ms", integrator_name(setting.integrator),
                                  1000 * plan.physics.timestep);
  *result = (Case){.check = check_passed(name, NULL),
                   .figures.step = {.timestep = plan.physics.timestep},
                   .samples = watched.worst,
                   .sample_count = watched.sample_count};
  StepFigures* figures = &result->figures.step;
  for (int i = 0; i < watched.sample_count; i++) {
    figures->drift = greater(figures->drift, watched.worst[i].drift);
    figures->penetration = greater(figures->penetration, watched.worst[i].penetration);
  }
  const Check* failure = watched_failure(&watched);
  if (!failure) return;
  result->check = check_failed(name, failure->cause, failure->time,
                               arena_format(arena, "%s: %s", failure->name, failure->detail));
}

// Runs the settings that wait, and files each under its integrator and its rung.
static bool run_settings(Arena* arena, Sweep* sweep, Case (*grid)[RUNGS], Error* error) {
  Cases cases = cases_create(arena, sweep->settings.count);
  if (!subject_run_cases(arena, sweep->subject, SUITE_STEP, try_setting, sweep, cases, error))
    return false;
  for (int i = 0; i < cases.count; i++) {
    Setting setting = sweep->settings.items[i];
    int row = 0;
    while (sweep->integrators[row] != setting.integrator) row++;
    grid[row][HALVINGS + setting.power] = cases.items[i];
  }
  sweep->settings.count = 0;
  return true;
}

static bool run_sweep(Arena* arena, Sweep* sweep, Case (*grid)[RUNGS], Error* error) {
  const int usual[] = {mjINT_EULER, mjINT_IMPLICITFAST, mjINT_RK4};
  sweep->integrators[sweep->integrator_count++] = sweep->subject->model.opt.integrator;
  for (size_t i = 0; i < sizeof usual / sizeof *usual; i++) {
    if (usual[i] != sweep->integrators[0]) sweep->integrators[sweep->integrator_count++] = usual[i];
  }
  for (int power = 0; power <= DOUBLINGS; power++) {
    for (int i = 0; i < sweep->integrator_count; i++)
      PUSH(arena, sweep->settings, (Setting){sweep->integrators[i], power});
  }
  if (!run_settings(arena, sweep, grid, error)) return false;
  for (int i = 0; i < sweep->integrator_count; i++) {
    for (int power = -HALVINGS; power < 0 && grid[i][HALVINGS].check.status == STATUS_FAIL; power++)
      PUSH(arena, sweep->settings, (Setting){sweep->integrators[i], power});
  }
  return run_settings(arena, sweep, grid, error);
}

// A step that rests above one that does not is luck, so it does not count.
static Case largest_step(const Case* rungs, int integrator) {
  const char* name = integrator_name(integrator);
  Case largest = {
      .check = {name, STATUS_FAIL, CAUSE_NONE, NAN, "it rests at no step that was tried"},
      .figures.step = {NAN, NAN, NAN}};
  for (int r = 0; r < RUNGS && rungs[r].check.status != STATUS_FAIL; r++) {
    if (rungs[r].check.status != STATUS_PASS) continue;
    largest.check = check_passed(name, r == RUNGS - 1 ? "no larger step was tried" : NULL);
    largest.figures = rungs[r].figures;
  }
  return largest;
}

static void flag_time_constants(Arena* arena, const mjModel* model, Validation* validation) {
  double least = 2 * model->opt.timestep * (1 - mjMINVAL), shortest = INFINITY;
  int count = 0, example = -1;
  for (int i = 0; i < model->ngeom + model->npair; i++) {
    int pair = i - (int)model->ngeom;
    if (pair < 0 && !model->geom_contype[i] && !model->geom_conaffinity[i]) continue;
    double time = model->opt.enableflags & mjENBL_OVERRIDE ? model->opt.o_solref[0]
                  : pair < 0                               ? *ROW(model->geom_solref, i, mjNREF)
                                                           : *ROW(model->pair_solref, pair, mjNREF);
    if (time <= 0 || time >= least) continue;  // a negative one is a stiffness
    count++;
    if (time < shortest) example = pair < 0 ? i : model->pair_geom1[pair];
    shortest = lesser(shortest, time);
  }
  if (count == 0) return;
  bool raised = !(model->opt.disableflags & mjDSBL_REFSAFE);
  PUSH(arena, validation->warnings,
       arena_format(arena,
                    "the contact time constant is under twice the step of %g ms for %d geoms or "
                    "pairs, down to %g ms for %s; %s",
                    1000 * model->opt.timestep, count, 1000 * shortest,
                    geom_label(arena, model, example),
                    raised ? "MuJoCo raises it, so these contacts are softer than written"
                           : "with refsafe off, these contacts may be unstable"));
}

// At the speed of the drop, or at its fastest in the scene if that is more.
static Case measure_travel(Arena* arena, const Subject* subject, int slot, double seen_speed) {
  const mjModel* model = &subject->model;
  const char* name = subject->bodies[slot].name;
  double thickness = INFINITY;
  for (int g = 0; g < model->ngeom; g++) {
    if (subject->slots[model->geom_bodyid[g]] == slot && geom_collides(model, g))
      thickness = lesser(thickness, geom_thickness(model, g));
  }
  double speed = greater(seen_speed, sqrt(2 * subject->gravity * subject->options.drop_height));
  double travel = speed * model->opt.timestep;
  Case result = {.check = check_passed(name, NULL),
                 .figures.travel = {thickness, speed, travel, thickness / speed}};
  if (isinf(thickness)) result.check = check_skipped(name, "it has no geom that collides");
  if (travel > thickness) {
    result.check.status = STATUS_FAIL;
    result.check.detail = arena_format(
        arena, "at %.2g m/s it travels %.2g mm in one step, and its thinnest hull is %.2g mm thick",
        speed, 1000 * travel, 1000 * thickness);
  }
  return result;
}

static void flag_travel(Arena* arena, const Subject* subject, const double* speeds,
                        Validation* validation) {
  validation->travels = cases_create(arena, subject->body_count);
  for (int i = 0; i < subject->body_count; i++) {
    validation->travels.items[i] = measure_travel(arena, subject, i, speeds[i]);
    Check check = validation->travels.items[i].check;
    if (check.status == STATUS_FAIL)
      PUSH(arena, validation->warnings, arena_format(arena, "%s: %s", check.name, check.detail));
  }
}

bool step_suite(Arena* arena, const Subject* subject, Validation* validation, Error* error) {
  SuiteResult* suite = &validation->suites[SUITE_STEP];
  Watched own = {0};
  Sweep sweep = {.subject = subject, .seconds = suite->seconds, .own = &own};
  Case grid[MOST_INTEGRATORS][RUNGS] = {0};
  if (!run_sweep(arena, &sweep, grid, error)) return false;

  suite->cases = (Cases){NEW(arena, Case, MOST_INTEGRATORS * RUNGS), 0};
  validation->largest_steps = cases_create(arena, sweep.integrator_count);
  for (int i = 0; i < sweep.integrator_count; i++) {
    validation->largest_steps.items[i] = largest_step(grid[i], sweep.integrators[i]);
    for (int r = 0; r < RUNGS; r++) {
      if (grid[i][r].check.name) suite->cases.items[suite->cases.count++] = grid[i][r];
    }
  }
  flag_time_constants(arena, &subject->model, validation);
  flag_travel(arena, subject, own.speeds, validation);

  suite->status = STATUS_PASS;
  const Check* failure = watched_failure(&own);
  if (failure) suite_add_failure(arena, suite, *failure);
  double largest = validation->largest_steps.items[0].figures.step.timestep;
  suite->note = isnan(largest) ? "it rests at no step that was tried"
                               : arena_format(arena, "it rests up to a step of %g ms with %s",
                                              1000 * largest, validation->integrator);
  return true;
}
