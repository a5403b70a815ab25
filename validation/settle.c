#include "validation/settle.h"

#include "core/parallel.h"
#include "simulator/convert.h"
#include "validation/geoms.h"

// Samples between calls of the progress callback.
enum { SAMPLES_PER_REPORT = 10 };
// A body rests on another that carries this share of its weight, on average.
static const double kLeastCarriedShare = 0.02;
// A forecast within this factor of the limit, either way, is too close to call.
static const double kDoubtFactor = 2;
// Motion that gains speed is followed up once its forecast reaches this share of the limit.
static const double kGrowthShare = 0.1;
// A body that tips gains speed exponentially for no longer than this many seconds.
static const double kLongestGrowth = 1;
// The seconds of a nudged run, unless it is in doubt. A body falls 5 cm in half of that.
static const double kNudgeSeconds = 0.2;

// One body's past, per sample.
typedef struct {
  Affine* poses;  // NULL if nothing is forecast
  double* kinetic_energies;
} History;

typedef struct {
  const TestedModel* tested;
  SettlePlan plan;
  Run run;
  History* histories;  // per free body
  Settled* result;
  double first_energy, weight;  // of all free bodies
} Runner;

SettlePlan settle_plan(const TestedModel* tested, double horizon) {
  return (SettlePlan){.condition = &kConditions[0],
                      .integrator = tested->model.opt.integrator,
                      .substeps = tested->options.substeps,
                      .timestep = tested->model.opt.timestep,
                      .horizon = horizon,
                      .seconds = horizon,
                      .most_seconds = horizon};
}

// The rule for "at rest".
static Violation find_violation(const ValidateOptions* limits, const SettledBody* body) {
  if (body->figures.drift > limits->drift_limit) return VIOLATION_DRIFT;
  if (body->figures.penetration > limits->penetration_limit) return VIOLATION_PENETRATION;
  if (body->figures.jitter > limits->stop_speed) return VIOLATION_JITTER;
  if (body->forecast > limits->drift_limit) return VIOLATION_CREEP;
  return VIOLATION_NONE;
}

static double interval(const SettlePlan* plan) {
  return plan->substeps * plan->timestep;
}

// The index of the sample that is nearest to a time after the start.
static int sample_at(const SettlePlan* plan, double seconds) {
  return imax(1, (int)lround(seconds / interval(plan)));
}

// Measures one body now, and adds its energy to `energy`.
static Sample sample_body(Runner* runner, int slot, double* energy) {
  const Run* run = &runner->run;
  const FreeBody* body = &runner->tested->bodies[slot];
  Evidence* evidence = &runner->result->evidence[slot];
  const Affine start = body_pose(runner->tested->start, body->id);
  const Affine pose = body_pose(run->data, body->id);
  const Motion motion = run_motion(run, body);
  const double speed = norm(motion.velocity) + norm(motion.spin) * body->radius;
  const Sample sample = {.time = run_time(run),
                         .drift = outline_displacement(body->outline, start, pose),
                         .rotation = rotation_angle(mat_mul(pose.linear, transpose(start.linear))),
                         .penetration = evidence->now.overlap.depth,
                         .kinetic_energy = motion.kinetic_energy};
  *energy += motion.kinetic_energy + motion.potential_energy;
  evidence_update(run, body, &sample, motion, speed, evidence);

  const History* history = &runner->histories[slot];
  const int index = runner->result->sample_count;
  if (history->poses) history->poses[index] = pose;
  history->kinetic_energies[index] = motion.kinetic_energy;

  SettledBody* settled = &runner->result->bodies[slot];
  SettleFigures* figures = &settled->figures;
  settled->top_speed = greater(settled->top_speed, speed);
  figures->drift = fmax(figures->drift, sample.drift);
  figures->rotation = fmax(figures->rotation, sample.rotation);
  figures->penetration = fmax(figures->penetration, sample.penetration);
  figures->kinetic_energy = fmax(figures->kinetic_energy, sample.kinetic_energy);
  figures->moved = sample.drift;
  figures->after = (Snapshot){sample.penetration, sample.kinetic_energy, run_residual(run, body)};
  if (index == 0) figures->before = figures->after;
  return sample;
}

static void sample_scene(Runner* runner) {
  Settled* result = runner->result;
  const int index = result->sample_count, count = runner->tested->body_count;
  Sample* worst = &result->worst[index];
  worst->time = result->seconds = run_time(&runner->run);
  evidence_read_contacts(&runner->run, result->evidence);
  double energy = 0;
  for (int i = 0; i < count; i++) {
    if (runner->tested->bodies[i].is_marker) continue;
    const Sample sample = sample_body(runner, i, &energy);
    worst->drift = greater(worst->drift, sample.drift);
    worst->penetration = greater(worst->penetration, sample.penetration);
    if (runner->plan.keeps_samples) result->bodies[i].samples[index] = sample;
    result->is_cut_short |= runner->plan.stops_at_fault && result->evidence[i].has_left;
  }

  if (index == 0) runner->first_energy = energy;
  energy -= runner->first_energy;
  result->energy_gain = greater(result->energy_gain, energy / runner->weight);
  if (isnan(result->gained_at) && result->energy_gain > runner->tested->options.energy_limit)
    result->gained_at = worst->time;
  for (int i = 0; i < count; i++)
    if (result->bodies[i].samples) result->bodies[i].samples[index].total_energy = energy;
  for (int b = 0; b < runner->run.model.nbody; b++)
    result->after[b] = body_pose(runner->run.data, b);
  result->sample_count++;
}

// Derives each body's jitter, forecast and violation from the samples so far.
static void judge_bodies(Runner* runner) {
  const Settled* result = runner->result;
  const int count = result->sample_count, late = (count + 1) / 2;
  for (int i = 0; i < runner->tested->body_count; i++) {
    const FreeBody* body = &runner->tested->bodies[i];
    const History* history = &runner->histories[i];
    SettledBody* settled = &result->bodies[i];
    if (body->is_marker) continue;
    double energy = 0;
    for (int s = late; s < count; s++) energy += history->kinetic_energies[s] / (count - late);
    settled->figures.jitter = result->is_cut_short ? NAN : sqrt(2 * energy / body->mass);
    settled->creep =
        history->poses && !result->is_cut_short
            ? creep_measure(body->outline, history->poses, count, interval(&runner->plan))
            : (Creep){0};
    const double remaining =
        runner->plan.still > 0 ? 0 : greater(0, runner->plan.horizon - result->seconds);
    settled->forecast = settled->figures.drift + settled->creep.rate * remaining;
    settled->violation = find_violation(&runner->tested->options, settled);
  }
}

// It goes by bounding spheres, and by the speed in any direction, since a body may swing back.
static int find_intruder(const Runner* runner) {
  const TestedModel* tested = runner->tested;
  const mjModel* model = &tested->model;
  const mjData* data = runner->run.data;
  const double remaining = runner->plan.horizon - runner->result->seconds;
  for (int g = 0; g < model->ngeom; g++) {
    if (model->geom_bodyid[g] >= tested->options.first_judged_body || !geom_collides(model, g))
      continue;
    mjtNum twist[6];
    mj_objectVelocity(model, data, mjOBJ_GEOM, g, twist, false);
    const double radius = model->geom_rbound[g];
    const double travel = remaining * (mju_norm3(twist + 3) + mju_norm3(twist) * radius);
    for (int i = 0; i < tested->body_count && travel > tested->options.drift_limit; i++) {
      const FreeBody* body = &tested->bodies[i];
      const double apart =
          mju_dist3(ROW(data->geom_xpos, g, 3), ROW(data->subtree_com, body->id, 3));
      if (travel > apart - radius - body->radius) return model->geom_bodyid[g];
    }
  }
  return 0;
}

// Goes on to the sample with the index `last`, unless the run is cut short.
static bool run_to(Runner* runner, int last, Error* error) {
  Settled* result = runner->result;
  const int planned = imax(last, sample_at(&runner->plan, runner->plan.seconds));
  while (result->sample_count <= last && !result->is_cut_short) {
    const int index = result->sample_count;
    if (index % SAMPLES_PER_REPORT == 0 &&
        !progress_report(runner->plan.progress, "settle", (double)index / planned, error))
      return false;
    result->is_cut_short = runner->run.breakdown[0] || (index > 0 && !run_advance(&runner->run));
    if (!result->is_cut_short) sample_scene(runner);
  }
  judge_bodies(runner);
  result->intruder = result->is_cut_short ? 0 : find_intruder(runner);
  return true;
}

static bool is_calm(const Runner* runner) {
  bool calm = runner->plan.calm > 0;
  for (int i = 0; i < runner->tested->body_count; i++)
    calm &= runner->result->bodies[i].figures.drift < runner->plan.calm;
  return calm;
}

// The forecast of a body that keeps gaining speed as it does now. One that starts to roll off a
// narrow stand moves less than a micrometre in its first tenth of a second.
static double runaway_forecast(const Runner* runner, const SettledBody* body) {
  const double remaining = greater(0, runner->plan.horizon - runner->result->seconds);
  const double growth = body->creep.growth;
  if (growth == 0) return body->forecast;
  return body->forecast +
         body->creep.rate * expm1(growth * lesser(remaining, kLongestGrowth)) / growth;
}

// Whether a longer run could change the answer for the scene.
static bool in_doubt(const Runner* runner) {
  const double limit = runner->tested->options.drift_limit;
  bool doubt = runner->result->intruder != 0;
  for (int i = 0; i < runner->tested->body_count; i++) {
    const SettledBody* body = &runner->result->bodies[i];
    if (body->violation == VIOLATION_DRIFT) return false;
    if (body->creep.trend == TREND_STEADY && body->forecast > kDoubtFactor * limit) return false;
    double share = body->creep.trend == TREND_GROWING ? kGrowthShare : 1 / kDoubtFactor;
    doubt |= runner->plan.still > 0 ? body->creep.rate > runner->plan.still
                                    : runaway_forecast(runner, body) > share * limit;
  }
  return doubt && !runner->result->is_cut_short;
}

static bool run_until_sure(Runner* runner, Error* error) {
  const SettlePlan* plan = &runner->plan;
  if (!run_to(runner, sample_at(plan, plan->seconds / 4), error)) return false;
  if (is_calm(runner)) return true;
  const int most = sample_at(plan, plan->most_seconds);
  for (int last = sample_at(plan, plan->seconds);; last = imin(2 * last, most)) {
    if (!run_to(runner, last, error)) return false;
    if (last >= most || !in_doubt(runner)) return true;
  }
}

static void allocate(Arena* arena, Arena* scratch, Runner* runner) {
  const TestedModel* tested = runner->tested;
  const SettlePlan* plan = &runner->plan;
  const int samples = sample_at(plan, plan->most_seconds) + 1;
  Settled* result = runner->result;
  *result = (Settled){.bodies = NEW(arena, SettledBody, tested->body_count),
                      .evidence = NEW(arena, Evidence, tested->body_count),
                      .worst = NEW(arena, Sample, samples),
                      .gained_at = NAN,
                      .after = NEW(arena, Affine, tested->model.nbody)};
  for (int b = 0; b < tested->model.nbody; b++) result->after[b] = body_pose(tested->start, b);
  runner->histories = NEW(scratch, History, tested->body_count);
  for (int i = 0; i < tested->body_count; i++) {
    runner->histories[i] =
        (History){plan->seconds < plan->horizon ? NEW(scratch, Affine, samples) : NULL,
                  NEW(scratch, double, samples)};
    result->evidence[i].lift = NEW(arena, double, tested->model.nbody);
    result->bodies[i].figures =
        (SettleFigures){NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, {NAN, NAN, NAN}, {NAN, NAN, NAN}};
    if (tested->bodies[i].is_marker) continue;
    runner->weight += tested->bodies[i].mass * tested->gravity;
    if (plan->keeps_samples) result->bodies[i].samples = NEW(arena, Sample, samples);
  }
}

static void list_carriers(Arena* arena, const TestedModel* tested, Settled* result) {
  for (int i = 0; i < tested->body_count; i++) {
    const double least = kLeastCarriedShare * tested->bodies[i].mass * tested->gravity;
    for (int b = 0; b < tested->model.nbody; b++) {
      if (result->evidence[i].lift[b] > least * result->sample_count)
        PUSH(arena, result->bodies[i].carriers, b);
    }
  }
}

bool settle_run(Arena* arena, const TestedModel* tested, SettlePlan plan, Settled* result,
                Error* error) {
  Arena* scratch = arena_child(arena);
  TestedModel limited = *tested;
  limited.options = condition_limits(plan.condition, tested->options);
  Runner runner = {.tested = &limited, .plan = plan, .result = result};
  allocate(arena, scratch, &runner);

  Run* run = &runner.run;
  run_prepare(run, &limited);
  run->model.opt.integrator = plan.integrator;
  run->model.opt.timestep = plan.timestep;
  run->substeps = plan.substeps;
  condition_apply(plan.condition, plan.tilt, run);
  if (tested->options.is_own_scene)
    run_own_scene(scratch, run, plan.condition->kind == CONDITION_NUDGED);
  if (run_start(scratch, run)) condition_disturb(plan.condition, tested->options.drift_limit, run);
  const bool finished = run_until_sure(&runner, error);

  list_carriers(arena, tested, result);
  if (plan.most) *plan.most = counts_max(*plan.most, run->most);
  result->culprit = run->culprit;
  if (run->breakdown[0]) result->breakdown = run_failure(arena, run, "the scene");
  arena_release(scratch);
  return finished;
}

typedef struct {
  const TestedModel* tested;
  SettlePlan plan;
  bool* fails;  // per free body
  Counts most;
} ConditionTest;

static void test_condition(void* context, int index, Arena* scratch) {
  ConditionTest* test = (ConditionTest*)context + index;
  if (test->plan.is_needless && *test->plan.is_needless) return;
  test->plan.most = &test->most;
  Settled settled;
  settle_run(scratch, test->tested, test->plan, &settled, NULL);
  for (int i = 0; i < test->tested->body_count; i++)
    test->fails[i] =
        settled.breakdown.cause == CAUSE_DIVERGES || settled.bodies[i].violation != VIOLATION_NONE;
}

Failures* settle_under(Arena* arena, const TestedModel* tested, SettlePlan plan, unsigned kinds) {
  plan.progress = (Progress){0};
  LIST(ConditionTest) tests = {0};
  for (int c = 0; c < kConditionCount; c++) {
    plan.condition = &kConditions[c];
    if (plan.condition->kind & kinds)
      PUSH(arena, tests, (ConditionTest){tested, plan, NEW(arena, bool, tested->body_count), {0}});
  }
  parallel_for(tested->options.threads, tests.count, test_condition, tests.items);

  Failures* failed = NEW(arena, Failures, tested->body_count);
  for (int t = 0; t < tests.count; t++) {
    if (plan.most) *plan.most = counts_max(*plan.most, tests.items[t].most);
    for (int i = 0; i < tested->body_count; i++) {
      if (!tests.items[t].fails[i]) continue;
      if (!failed[i].first) failed[i].first = tests.items[t].plan.condition;
      failed[i].rows |= 1U << (tests.items[t].plan.condition - kConditions);
    }
  }
  return failed;
}

int scene_failures(const TestedModel* tested, const Failures* failed) {
  unsigned rows = 0;
  for (int i = 0; i < tested->body_count; i++) rows |= failed[i].rows;
  return count_rows(rows);
}

Failures* settle_nudged(Arena* arena, const TestedModel* tested, Counts* most,
                        const atomic_bool* is_needless) {
  SettlePlan plan = settle_plan(tested, MARGIN_SECONDS);
  plan.is_needless = is_needless;
  plan.most = most;
  plan.seconds = kNudgeSeconds;
  plan.still = tested->options.stop_speed;
  plan.stops_at_fault = true;
  return settle_under(arena, tested, plan, CONDITION_NUDGED);
}
