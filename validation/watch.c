#include "validation/watch.h"

#include "simulator/convert.h"
#include "validation/diagnosis.h"
#include "validation/geoms.h"
#include "validation/run.h"

// A body has clearly left at this many drift limits; by then the way that it goes is plain.
static const double kClearlyLeft = 3;
// Contacts hold a body once they carry this share of its weight.
static const double kHeldShare = 0.05;
// A force presses down, and does not push aside, if this share of it points downward.
static const double kDownward = 0.5;
// Samples between calls of the progress callback.
enum { SAMPLES_PER_REPORT = 20 };

// A body's contacts at one sample. The contacts holds sums until they are all in.
typedef struct {
  Overlap overlap;
  ContactMotion contacts;
  double carrier_force, mover_work;
} Touch;

typedef struct {
  Evidence evidence;
  Touch touch;
  bool held, gone;
  double first_energy;
  Vec3 heading;        // its last velocity above the stop speed
  double late_energy;  // kinetic, summed over the second half
} Track;

typedef struct {
  const TestedModel* tested;
  const WatchPlan* plan;
  Run run;
  Track* tracks;
  Watched* result;
  int last;  // the index of the last sample
  int late_samples;
  double first_energy, weight, gained_at;
  bool any_gone;
} Watch;

WatchPlan watch_plan(const TestedModel* tested, double seconds) {
  return (WatchPlan){
      .physics = tested->model.opt, .substeps = tested->options.substeps, .seconds = seconds};
}

// How far the point of a geom that is now at `point` has come since the start.
static Vec3 travel(const Watch* watch, int geom, Vec3 point) {
  if (geom < 0) return vec3(0, 0, 0);
  Affine now = geom_pose(watch->run.data, geom);
  Vec3 local = mat_apply_transposed(now.linear, sub(point, now.offset));
  return sub(point, transform(geom_pose(watch->tested->start, geom), local));
}

static int slot_of(const TestedModel* tested, int geom) {
  return geom < 0 ? -1 : tested->slots[tested->model.geom_bodyid[geom]];
}

static void add_contact(Watch* watch, const mjContact* contact, int side, double force) {
  int own = contact->geom[side], other = contact->geom[1 - side];
  int slot = slot_of(watch->tested, own), other_slot = slot_of(watch->tested, other);
  if (slot < 0 || slot == other_slot) return;
  Touch* touch = &watch->tracks[slot].touch;
  Vec3 point = load_vec(contact->pos), carried = travel(watch, other, point);
  if (-contact->dist > touch->overlap.depth)
    touch->overlap =
        (Overlap){-contact->dist, other, norm(carried) > watch->tested->options.drift_limit};

  // What rides on a body follows it, and says nothing of why it goes.
  Vec3 push = scale(load_vec(contact->frame), side ? 1 : -1);
  if (watch->tracks[slot].gone || (other_slot >= 0 && dot(push, watch->tested->up) < -kDownward))
    return;
  Vec3 relative = sub(travel(watch, own, point), carried);
  ContactMotion* contacts = &touch->contacts;
  contacts->load += force;
  contacts->slip += force * norm(reject(relative, push));
  contacts->sink -= force * dot(relative, push);
  contacts->carried += force * norm(carried);
  if (force > touch->carrier_force) {
    touch->carrier_force = force;
    contacts->carrier = other;
    contacts->friction = contact->dim > 1 ? contact->friction[0] : 0;
  }
  if (force * norm(carried) > touch->mover_work) {
    touch->mover_work = force * norm(carried);
    contacts->mover = other;
  }
}

static void gather_contacts(Watch* watch) {
  const mjData* data = watch->run.data;
  for (int i = 0; i < watch->tested->body_count; i++) watch->tracks[i].touch = (Touch){0};
  for (int i = 0; i < data->ncon; i++) {
    mjtNum force[6];
    mj_contactForce(&watch->run.model, data, i, force);
    for (int side = 0; side < 2; side++) add_contact(watch, &data->contact[i], side, force[0]);
  }
}

static void gather_evidence(Watch* watch, int slot, const Sample* sample, Motion motion) {
  const ValidateOptions* options = &watch->tested->options;
  Track* track = &watch->tracks[slot];
  Evidence* evidence = &track->evidence;
  if (track->touch.overlap.depth > evidence->deepest.depth)
    evidence->deepest = track->touch.overlap;
  if (isnan(evidence->sank_at) && sample->penetration > options->penetration_limit)
    evidence->sank_at = sample->time;
  if (isnan(evidence->left_at) && sample->drift > options->drift_limit)
    evidence->left_at = sample->time;
  if (track->gone) return;

  double weight = watch->tested->bodies[slot].mass * watch->tested->gravity;
  ContactMotion contacts = track->touch.contacts;
  if (contacts.load > kHeldShare * weight) {
    contacts.slip /= contacts.load;
    contacts.sink /= contacts.load;
    contacts.carried /= contacts.load;
    evidence->contacts = contacts;
    evidence->drift = sample->drift;
    // It may have fallen and landed between two samples.
    if (!track->held)
      evidence->free_fall = greater(evidence->free_fall, contacts.sink - sample->penetration);
    track->held = true;
  } else if (!track->held) {
    evidence->free_fall = sample->drift;
  }
  double gain = motion.kinetic_energy + motion.potential_energy - track->first_energy;
  evidence->rise = greater(evidence->rise, gain / weight);
  if (norm(motion.velocity) > options->stop_speed) {
    evidence->reversals += dot(motion.velocity, track->heading) < 0;
    track->heading = motion.velocity;
  }
  track->gone = sample->drift > kClearlyLeft * options->drift_limit;
  watch->any_gone |= track->gone;
}

// Returns the body's energy.
static double sample_body(Watch* watch, int slot, Sample* sample) {
  const FreeBody* body = &watch->tested->bodies[slot];
  Track* track = &watch->tracks[slot];
  Affine start = body_pose(watch->tested->start, body->id);
  Affine pose = body_pose(watch->run.data, body->id);
  Motion motion = run_motion(&watch->run, body);
  double energy = motion.kinetic_energy + motion.potential_energy;
  double speed = norm(motion.velocity) + norm(motion.spin) * body->radius;
  *sample = (Sample){.time = run_time(&watch->run),
                     .drift = outline_displacement(body->outline, start, pose),
                     .rotation = rotation_angle(mat_mul(pose.linear, transpose(start.linear))),
                     .penetration = track->touch.overlap.depth,
                     .kinetic_energy = motion.kinetic_energy};

  SettleFigures* figures = &watch->result->bodies.items[slot].figures.settle;
  figures->drift = greater(figures->drift, sample->drift);
  figures->rotation = greater(figures->rotation, sample->rotation);
  figures->penetration = greater(figures->penetration, sample->penetration);
  figures->kinetic_energy = greater(figures->kinetic_energy, sample->kinetic_energy);
  figures->moved = sample->drift;
  figures->after =
      (Snapshot){sample->penetration, sample->kinetic_energy, run_residual(&watch->run, body)};
  watch->result->speeds[slot] = greater(watch->result->speeds[slot], speed);
  if (watch->run.updates == 0) {
    figures->before = figures->after;
    track->first_energy = energy;
    track->evidence = (Evidence){
        .first = track->touch.overlap, .first_speed = speed, .sank_at = NAN, .left_at = NAN};
  }
  if (2 * watch->result->sample_count > watch->last) track->late_energy += motion.kinetic_energy;
  gather_evidence(watch, slot, sample, motion);
  return energy;
}

static void sample_scene(Watch* watch) {
  Watched* result = watch->result;
  int index = result->sample_count;
  Sample* worst = &result->worst[index];
  *worst = (Sample){.time = run_time(&watch->run)};
  gather_contacts(watch);
  double energy = 0;
  for (int i = 0; i < result->bodies.count; i++) {
    Sample sample;
    energy += sample_body(watch, i, &sample);
    worst->drift = greater(worst->drift, sample.drift);
    worst->penetration = greater(worst->penetration, sample.penetration);
    if (watch->plan->keeps_bodies) result->bodies.items[i].samples[index] = sample;
  }
  if (index == 0) watch->first_energy = energy;
  energy -= watch->first_energy;
  result->energy_gain = greater(result->energy_gain, energy / watch->weight);
  if (isnan(watch->gained_at) && result->energy_gain > watch->tested->options.energy_limit)
    watch->gained_at = worst->time;
  watch->late_samples += 2 * index > watch->last;
  result->sample_count++;
  if (!watch->plan->keeps_bodies) return;
  for (int i = 0; i < result->bodies.count; i++) {
    result->bodies.items[i].samples[index].total_energy = energy;
    result->bodies.items[i].sample_count++;
  }
  for (int b = 0; b < watch->run.model.nbody; b++) result->after[b] = body_pose(watch->run.data, b);
}

static Check scene_fault(Arena* arena, const Watch* watch) {
  const Run* run = &watch->run;
  const char* scene = "the scene";
  if (run->breakdown[0]) {
    int culprit = run->culprit;
    return run_failure(arena, run, culprit < 0 ? scene : body_label(arena, &run->model, culprit));
  }
  if (isnan(watch->gained_at)) return check_passed(scene, NULL);
  return check_failed(scene, CAUSE_GAINS_ENERGY, watch->gained_at,
                      arena_format(arena, "its free bodies gain enough to rise by %.3g mm",
                                   1000 * watch->result->energy_gain));
}

static void conclude(Arena* arena, Watch* watch) {
  const TestedModel* tested = watch->tested;
  Watched* result = watch->result;
  result->fault = scene_fault(arena, watch);
  bool finished = result->sample_count > watch->last;
  for (int i = 0; i < tested->body_count; i++) {
    const FreeBody* body = &tested->bodies[i];
    Case* row = &result->bodies.items[i];
    SettleFigures* figures = &row->figures.settle;
    const Track* track = &watch->tracks[i];
    figures->tilt = NAN;
    figures->jitter =
        finished ? sqrt(2 * track->late_energy / watch->late_samples / body->mass) : NAN;
    row->check = check_skipped(body->name, "the run ended early");
    if (result->sample_count == 0) {
      *figures =
          (SettleFigures){NAN, NAN, NAN, NAN, NAN, NAN, NAN, {NAN, NAN, NAN}, {NAN, NAN, NAN}};
    } else {
      Check check = diagnose(arena, tested, body, &track->evidence, figures, run_time(&watch->run));
      if (finished || check.status == STATUS_FAIL) row->check = check;
    }
    if (watch->run.culprit >= 0 && tested->slots[watch->run.culprit] == i)
      row->check = run_failure(arena, &watch->run, body->name);
  }
}

static void allocate(Arena* arena, Watch* watch) {
  const TestedModel* tested = watch->tested;
  Watched* result = watch->result;
  *result = (Watched){.bodies = cases_create(arena, tested->body_count),
                      .worst = NEW(arena, Sample, watch->last + 1),
                      .speeds = NEW(arena, double, tested->body_count)};
  if (!watch->plan->keeps_bodies) return;
  result->after = NEW(arena, Affine, tested->model.nbody);
  for (int b = 0; b < tested->model.nbody; b++) result->after[b] = body_pose(tested->start, b);
  for (int i = 0; i < tested->body_count; i++)
    result->bodies.items[i].samples = NEW(arena, Sample, watch->last + 1);
}

bool watch_scene(Arena* arena, Arena* scratch, const TestedModel* tested, const WatchPlan* plan,
                 Watched* result, Error* error) {
  double interval = plan->substeps * plan->physics.timestep;
  Watch watch = {.tested = tested,
                 .plan = plan,
                 .tracks = NEW(scratch, Track, tested->body_count),
                 .result = result,
                 .last = imax(1, (int)lround(plan->seconds / interval)),
                 .gained_at = NAN};
  for (int i = 0; i < tested->body_count; i++)
    watch.weight += tested->bodies[i].mass * tested->gravity;
  allocate(arena, &watch);
  run_prepare(&watch.run, tested);
  watch.run.model.opt = plan->physics;
  watch.run.substeps = plan->substeps;

  for (bool sound = run_start(scratch, &watch.run); sound; sound = run_advance(&watch.run)) {
    int index = result->sample_count;
    if (index % SAMPLES_PER_REPORT == 0 &&
        !progress_report(plan->progress, "settle", (double)index / watch.last, error))
      return false;
    sample_scene(&watch);
    if (index == watch.last || (plan->stops_at_fault && watch.any_gone)) break;
  }
  conclude(arena, &watch);
  return true;
}

const Check* watched_failure(const Watched* watched) {
  if (watched->fault.cause == CAUSE_DIVERGES) return &watched->fault;
  const Check* first = NULL;
  for (int i = 0; i < watched->bodies.count; i++) {
    const Check* check = &watched->bodies.items[i].check;
    if (check->status == STATUS_FAIL && (!first || check->time < first->time)) first = check;
  }
  return first || watched->fault.status != STATUS_FAIL ? first : &watched->fault;
}
