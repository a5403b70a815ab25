// Drop: does a body land on the support, and stay on top of it?
#include "validation/geoms.h"
#include "validation/solo.h"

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

static void record(const Solo* solo, double first_energy, Case* result, Landing* landing) {
  const Subject* subject = solo->run.subject;
  Motion motion = run_motion(&solo->run, solo->body);
  Sample sample = {.time = run_time(&solo->run),
                   .height = dot(motion.center, subject->up),
                   .vertical_speed = dot(motion.velocity, subject->up),
                   .clearance = solo_clearance(solo),
                   .contacts = solo->run.data->ncon};
  result->samples[result->sample_count++] = sample;

  DropFigures* figures = &result->figures.drop;
  if (solo->run.touched && isnan(figures->first_contact)) figures->first_contact = sample.time;
  if (!isnan(figures->first_contact))
    figures->rebound_speed = greater(figures->rebound_speed, sample.vertical_speed);
  if (sample.contacts == 0 && sample.clearance > kClearanceTolerance)
    figures->separated += figures->dt;
  figures->penetration_proxy = greater(figures->penetration_proxy, -sample.clearance);

  double gain = motion.kinetic_energy + motion.potential_energy - first_energy;
  landing->rise = greater(landing->rise, gain / (solo->body->mass * subject->gravity));
  if (landing->rise <= subject->options.energy_limit) landing->rose_at = sample.time + figures->dt;
  if (sample.clearance > 0) landing->last_above = sample.time;
  landing->under = solo_is_under(solo);
}

static void measure_tail(Case* result, Landing* landing) {
  int count = imax(1, (int)lround(kTailShare * result->sample_count));
  result->figures.drop.tail_error = 0;
  for (int i = result->sample_count - count; i < result->sample_count; i++) {
    result->figures.drop.tail_error += fabs(result->samples[i].clearance) / count;
    landing->tail_clearance += result->samples[i].clearance / count;
  }
}

static Check judge(Arena* arena, const Solo* solo, const DropFigures* figures, Landing landing) {
  const ValidateOptions* options = &solo->run.subject->options;
  const char* name = solo->body->name;
  const char* support = geom_label(arena, &solo->run.model, solo->support);
  bool touched = !isnan(figures->first_contact);
  if (landing.under) return solo_tunnelled(arena, solo, landing.last_above + figures->dt, touched);
  if (!touched) {
    return check_failed(name, CAUSE_FLOATS, run_time(&solo->run),
                        arena_format(arena, "it never lands on %s", support));
  }
  if (landing.tail_clearance < -options->penetration_limit) {
    return check_failed(name, CAUSE_SINKS, landing.last_above + figures->dt,
                        arena_format(arena, "it stays %.3g mm deep in %s",
                                     -1000 * landing.tail_clearance, support));
  }
  // Springs and motors may give a jointed body energy.
  if (!solo->body->jointed && landing.rise > options->energy_limit) {
    return check_failed(name, CAUSE_GAINS_ENERGY, landing.rose_at,
                        arena_format(arena,
                                     "it rebounds with enough to rise %.3g mm above its start; "
                                     "damp the contact or shorten the step",
                                     1000 * landing.rise));
  }
  return check_passed(name, NULL);
}

void drop_body(Arena* arena, Arena* scratch, Experiment experiment, Case* result) {
  const Subject* subject = experiment.subject;
  const ValidateOptions* options = &subject->options;
  DropFigures* figures = &result->figures.drop;
  *figures = (DropFigures){
      options->dt, options->substeps, subject->model.opt.timestep, 0, 0, NAN, NAN, NAN, NAN, NAN};
  double needed = sqrt(2 * options->drop_height / subject->gravity) + kLeastRecovery;
  if (experiment.seconds < needed) {
    result->check = check_skipped(
        subject->bodies[experiment.body].name,
        arena_format(arena, "the run is too short: falling and landing take %.2f s", needed));
    return;
  }
  Solo solo;
  if (!solo_start(arena, scratch, experiment, options->drop_height, &solo, &result->check)) return;

  int count = subject_samples(subject, experiment.seconds);
  result->samples = NEW(arena, Sample, count);
  figures->penetration_proxy = figures->separated = figures->rebound_speed = 0;
  double first_energy = run_motion(&solo.run, solo.body).potential_energy;
  Landing landing = {0};
  while (result->sample_count < count && solo_advance(&solo))
    record(&solo, first_energy, result, &landing);
  figures->updates = solo.run.updates;
  figures->samples = result->sample_count;
  if (solo.run.breakdown[0]) {
    result->check = run_failure(arena, &solo.run, solo.body->name);
    return;
  }
  measure_tail(result, &landing);
  result->check = judge(arena, &solo, figures, landing);
}

bool drop_suite(Arena* arena, const Subject* subject, Validation* validation, Error* error) {
  SuiteResult* suite = &validation->suites[SUITE_DROP];
  if (!solo_suite(arena, subject, SUITE_DROP, drop_body, suite, error)) return false;
  if (suite->status == STATUS_DOES_NOT_APPLY) return true;
  int landed = 0;
  for (int i = 0; i < suite->cases.count; i++)
    landed += suite->cases.items[i].check.status == STATUS_PASS;
  suite->note = arena_format(arena, "%d of %d land soundly from %g mm", landed, suite->cases.count,
                             1000 * subject->options.drop_height);
  return true;
}
