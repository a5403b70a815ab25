// Drop: does a body land on the support, and stay on top of it?
#include "validation/geoms.h"
#include "validation/isolated.h"

// The tail is this last share of the run.
static const double kTailShare = 0.2;
// A run must go on this long after the landing, in seconds, for its tail to mean anything.
static const double kLeastRecovery = 0.5;

// What decides the answer, beside the figures.
typedef struct {
  double tail_clearance;  // the mean
  double rise, rose_at;   // the most energy gained, as a height
  double last_above;      // the time
  bool under;
} Landing;

static void record(const Isolated* alone, double first_energy, Case* result, Landing* landing) {
  const TestedModel* tested = alone->run.tested;
  Motion motion = run_motion(&alone->run, alone->body);
  Sample sample = {.time = run_time(&alone->run),
                   .height = dot(motion.center, tested->up),
                   .vertical_speed = dot(motion.velocity, tested->up),
                   .clearance = isolated_clearance(alone),
                   .contacts = alone->run.data->ncon};
  result->samples[result->sample_count++] = sample;

  DropFigures* figures = &result->figures.drop;
  if (alone->run.touched && isnan(figures->first_contact)) figures->first_contact = sample.time;
  if (!isnan(figures->first_contact))
    figures->rebound_speed = greater(figures->rebound_speed, sample.vertical_speed);
  if (sample.contacts == 0 && sample.clearance > kClearanceTolerance)
    figures->separated += figures->dt;
  figures->penetration_proxy = greater(figures->penetration_proxy, -sample.clearance);

  double gain = motion.kinetic_energy + motion.potential_energy - first_energy;
  landing->rise = greater(landing->rise, gain / (alone->body->mass * tested->gravity));
  if (landing->rise <= tested->options.energy_limit) landing->rose_at = sample.time + figures->dt;
  if (sample.clearance > 0) landing->last_above = sample.time;
  landing->under = isolated_is_under(alone);
}

static void measure_tail(Case* result, Landing* landing) {
  int count = imax(1, (int)lround(kTailShare * result->sample_count));
  result->figures.drop.tail_error = 0;
  for (int i = result->sample_count - count; i < result->sample_count; i++) {
    result->figures.drop.tail_error += fabs(result->samples[i].clearance) / count;
    landing->tail_clearance += result->samples[i].clearance / count;
  }
}

static Check judge(Arena* arena, const Isolated* alone, const DropFigures* figures,
                   Landing landing) {
  const ValidateOptions* options = &alone->run.tested->options;
  const char* name = alone->body->name;
  const char* support = geom_label(arena, &alone->run.model, alone->support);
  bool touched = !isnan(figures->first_contact);
  if (landing.under)
    return isolated_tunnelled(arena, alone, landing.last_above + figures->dt, touched);
  if (!touched) {
    return check_failed(name, CAUSE_FLOATS, run_time(&alone->run),
                        arena_format(arena, "it never lands on %s", support));
  }
  if (landing.tail_clearance < -options->penetration_limit) {
    return check_failed(name, CAUSE_SINKS, landing.last_above + figures->dt,
                        arena_format(arena, "it stays %.3g mm deep in %s",
                                     -1000 * landing.tail_clearance, support));
  }
  // Springs and motors may give a jointed body energy.
  if (!alone->body->jointed && landing.rise > options->energy_limit) {
    return check_failed(
        name, CAUSE_GAINS_ENERGY, landing.rose_at,
        arena_format(arena, "it rebounds with enough to rise %.3g mm above its start",
                     1000 * landing.rise));
  }
  return check_passed(name, NULL);
}

void drop_body(Arena* arena, Arena* scratch, Experiment experiment, Case* result) {
  const TestedModel* tested = experiment.tested;
  const ValidateOptions* options = &tested->options;
  DropFigures* figures = &result->figures.drop;
  *figures = (DropFigures){
      options->dt, options->substeps, tested->model.opt.timestep, 0, 0, NAN, NAN, NAN, NAN, NAN};
  double needed = sqrt(2 * options->drop_height / tested->gravity) + kLeastRecovery;
  if (experiment.seconds < needed) {
    result->check = check_skipped(
        tested->bodies[experiment.body].name,
        arena_format(arena, "the run is too short: falling and landing take %.2f s", needed));
    return;
  }
  Isolated alone;
  if (!isolated_start(arena, scratch, experiment, options->drop_height, &alone, &result->check))
    return;

  int count = tested_model_samples(tested, experiment.seconds);
  result->samples = NEW(arena, Sample, count);
  figures->penetration_proxy = figures->separated = figures->rebound_speed = 0;
  double first_energy = run_motion(&alone.run, alone.body).potential_energy;
  Landing landing = {0};
  while (result->sample_count < count && isolated_advance(&alone))
    record(&alone, first_energy, result, &landing);
  figures->updates = alone.run.updates;
  figures->samples = result->sample_count;
  if (alone.run.breakdown[0]) {
    result->check = run_failure(arena, &alone.run, alone.body->name);
    return;
  }
  measure_tail(result, &landing);
  result->check = judge(arena, &alone, figures, landing);
}

bool drop_suite(Arena* arena, const TestedModel* tested, Validation* validation, Error* error) {
  SuiteResult* suite = &validation->suites[SUITE_DROP];
  if (!isolated_suite(arena, tested, SUITE_DROP, drop_body, suite, error)) return false;
  if (suite->status == STATUS_DOES_NOT_APPLY) return true;
  int landed = 0;
  for (int i = 0; i < suite->cases.count; i++)
    landed += suite->cases.items[i].check.status == STATUS_PASS;
  suite->note = arena_format(arena, "%d of %d land soundly from %g mm", landed, suite->cases.count,
                             1000 * tested->options.drop_height);
  return true;
}
