// Slide: does friction stop a body that is shoved along the support?
#include "simulator/convert.h"
#include "validation/isolated.h"

// Before the shove a body settles until it is still, within these bounds in seconds. One that
// leaned on another must first fall over.
static const double kLeastSettling = 0.5, kMostSettling = 2;
// A body rolls if, on average, turning moves its surface at this share of its speed or more.
static const double kRollingShare = 0.5;

static bool is_still(const Isolated* alone, Motion motion) {
  double limit = alone->run.tested->options.stop_speed;
  return norm(motion.velocity) < limit && norm(motion.spin) * alone->body->radius < limit;
}

// Also notes the friction of the contacts that it stands on.
static bool settle(Isolated* alone, SlideFigures* figures) {
  double moved_at = 0, now = 0;
  while (now < kLeastSettling ||
         (now < kMostSettling && now - moved_at < alone->run.tested->options.stop_window)) {
    if (!isolated_advance(alone)) return false;
    now = run_time(&alone->run);
    if (!is_still(alone, run_motion(&alone->run, alone->body))) moved_at = now;
    const mjContact* contact = alone->run.data->contact;
    if (alone->run.data->ncon > 0) figures->friction = contact->dim > 1 ? contact->friction[0] : 0;
  }
  return true;
}

static Sample measure(const Isolated* alone, Motion motion, Vec3 origin, double time) {
  return (Sample){.time = time,
                  .position = norm(
                      reject(sub(add(motion.center, alone->shifted), origin), alone->top.linear.z)),
                  .speed = norm(motion.velocity),
                  .angular_speed = norm(motion.spin)};
}

static Check judge_moving(Arena* arena, const Isolated* alone, const Case* result, int window) {
  int count = imin(window, result->sample_count);
  double speed = 0, turning = 0, fastest_turning = 0;
  for (int i = result->sample_count - count; i < result->sample_count; i++) {
    double surface = result->samples[i].angular_speed * alone->body->radius;
    speed += result->samples[i].speed;
    turning += surface;
    fastest_turning = greater(fastest_turning, surface);
  }
  const Sample* last = &result->samples[result->sample_count - 1];
  const ValidateOptions* options = &alone->run.tested->options;
  // A run that ends before friction could have done its work cannot tell rolling from sliding.
  double braking = result->figures.slide.friction * alone->run.tested->gravity;
  bool had_time = last->time > options->slide_speed / braking + 2 * options->stop_window;
  if (had_time && turning >= kRollingShare * speed && fastest_turning >= options->stop_speed)
    return check_passed(alone->body->name, "did not stop: it rolls or rocks on");
  const char* note =
      had_time || braking == 0 ? "" : ", and at its friction the run is too short to show a stop";
  return check_failed(alone->body->name, CAUSE_DID_NOT_STOP, last->time,
                      arena_format(arena, "it ends at %.2g m/s%s", last->speed, note));
}

static Check follow(Arena* arena, Isolated* alone, double seconds, Case* result) {
  const TestedModel* tested = alone->run.tested;
  SlideFigures* figures = &result->figures.slide;
  int count = tested_model_samples(tested, seconds), still = 0;
  int window = tested_model_samples(tested, tested->options.stop_window);
  result->samples = NEW(arena, Sample, count);
  Vec3 origin = add(run_motion(&alone->run, alone->body).center, alone->shifted);
  alone->run.updates = 0;
  while (result->sample_count < count) {
    if (!isolated_advance(alone)) return run_failure(arena, &alone->run, alone->body->name);
    Motion motion = run_motion(&alone->run, alone->body);
    Sample sample = measure(alone, motion, origin, run_time(&alone->run));
    result->samples[result->sample_count++] = sample;
    figures->final_speed = sample.speed;
    if (isolated_is_under(alone)) return isolated_tunnelled(arena, alone, sample.time, true);
    still = is_still(alone, motion) ? still + 1 : 0;
    if (still <= window) continue;
    figures->stop_time = result->samples[result->sample_count - still].time;
    figures->stop_distance = sample.position;
    return check_passed(alone->body->name, NULL);
  }
  return judge_moving(arena, alone, result, window);
}

void slide_body(Arena* arena, Arena* scratch, Experiment experiment, Case* result) {
  const TestedModel* tested = experiment.tested;
  SlideFigures* figures = &result->figures.slide;
  *figures = (SlideFigures){NAN, NAN, NAN, NAN, NAN};
  Isolated alone;
  if (!isolated_start(arena, scratch, experiment, 0, &alone, &result->check)) return;
  if (!settle(&alone, figures)) {
    result->check = run_failure(arena, &alone.run, alone.body->name);
    return;
  }
  if (isolated_is_under(&alone)) {
    result->check = isolated_tunnelled(arena, &alone, 0, !isnan(figures->friction));
    return;
  }
  double speed = tested->options.slide_speed;
  figures->coulomb_distance = square(speed) / (2 * figures->friction * tested->gravity);
  store_vec(alone.run.data->qvel + alone.body->dof, scale(alone.top.linear.x, speed));
  result->check = follow(arena, &alone, experiment.seconds, result);
}

bool slide_suite(Arena* arena, const TestedModel* tested, Validation* validation, Error* error) {
  SuiteResult* suite = &validation->suites[SUITE_SLIDE];
  if (!isolated_suite(arena, tested, SUITE_SLIDE, slide_body, suite, error)) return false;
  if (suite->status == STATUS_DOES_NOT_APPLY) return true;
  int stopped = 0, rolling = 0;
  for (int i = 0; i < suite->cases.count; i++) {
    const Case* body = &suite->cases.items[i];
    if (body->check.status != STATUS_PASS) continue;
    *(isnan(body->figures.slide.stop_time) ? &rolling : &stopped) += 1;
  }
  suite->note = arena_format(arena, "%d of %d stop from %g m/s%s", stopped, suite->cases.count,
                             tested->options.slide_speed,
                             rolling ? arena_format(arena, ", and %d kept rolling", rolling) : "");
  return true;
}
