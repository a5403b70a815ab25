#include "validation/settle.h"

#include "simulator/convert.h"
#include "simulator/simulator.h"

// Seconds between samples: a free fall covers half a millimetre in the first.
static const double kSampleInterval = 0.01;
// Samples between calls of the progress callback.
enum { SAMPLES_PER_REPORT = 10 };
// A body rests on another that carries this share of its weight, on average.
static const double kLeastCarriedShare = 0.02;
// A forecast within this factor of the limit, either way, is too close to call.
static const double kDoubtFactor = 2;
// Motion that gains speed is followed up once its forecast reaches this share of the limit.
static const double kGrowthShare = 0.1;

SettleOptions settle_default_options(void) {
  return (SettleOptions){
      .seconds = 1, .most_seconds = 8, .horizon = 60, .drift_limit = 1e-3, .fall = 5e-3};
}

typedef struct {
  int address;  // of its pose in qpos
  Outline outline;
  LIST(Affine) poses;  // per sample
  double* lift;        // per body of the model: its force against gravity, summed over the samples
} Track;

typedef struct {
  Arena *arena, *scratch;
  mjModel model;  // shares the caller's arrays, but has its own options
  mjData* data;
  SettleOptions options;
  Settled* result;
  Track* tracks;
  int* slots;  // per body of the model: the free body that it is welded to, or -1
  int steps_per_sample, samples, target;
} Run;

static double interval(const Run* run) {
  return run->steps_per_sample * run->model.opt.timestep;
}

static bool stopped(const Run* run) {
  return run->result->fell || run->result->warning;
}

static void sample_poses(Run* run) {
  for (int i = 0; i < run->result->body_count; i++) {
    Track* track = &run->tracks[i];
    SettledBody* body = &run->result->bodies[i];
    const mjtNum* qpos = run->data->qpos + track->address;
    body->pose = load_pose(qpos, qpos + 3);
    PUSH(run->scratch, track->poses, body->pose);
    Affine start = track->poses.items[0];
    Mat3 turn = mat_mul(body->pose.linear, transpose(start.linear));
    body->drift = greater(body->drift, outline_displacement(track->outline, start, body->pose));
    body->rotation = greater(body->rotation, rotation_angle(turn));
    if (body->drift > run->options.fall) run->result->fell = true;
  }
}

static void sample_contact(Run* run, int index) {
  const mjContact* contact = &run->data->contact[index];
  mjtNum local[6], force[3];
  mj_contactForce(&run->model, run->data, index, local);
  mju_mulMatTVec3(force, contact->frame, local);
  double lift = -dot(load_vec(force), normalize(load_vec(run->model.opt.gravity)));

  for (int side = 0; side < 2; side++) {
    int own = contact->geom[side], other = contact->geom[1 - side];
    int slot = own < 0 ? -1 : run->slots[run->model.geom_bodyid[own]];
    if (slot < 0) continue;
    if (other >= 0) run->tracks[slot].lift[run->model.geom_bodyid[other]] += side ? lift : -lift;
    SettledBody* body = &run->result->bodies[slot];
    if (-contact->dist > body->penetration) {
      body->penetration = -contact->dist;
      body->deepest_geoms[0] = own;
      body->deepest_geoms[1] = other;
    }
  }
}

static void sample(Run* run) {
  for (int w = 0; w < mjNWARNING; w++) {
    mjWarningStat warning = run->data->warning[w];
    if (warning.number == 0) continue;
    run->result->warning =
        arena_format(run->arena, "%s", mju_warningText(w, (size_t)warning.lastinfo));
    return;
  }
  sample_poses(run);
  for (int i = 0; i < run->data->ncon; i++) sample_contact(run, i);
}

static void track_free_bodies(Run* run) {
  const mjModel* model = &run->model;
  Settled* result = run->result;
  result->bodies = NEW(run->arena, SettledBody, model->njnt);
  run->tracks = NEW(run->scratch, Track, model->njnt);
  run->slots = NEW(run->scratch, int, model->nbody);
  for (int b = 0; b < model->nbody; b++) {
    int joint = model->body_jntadr[b];
    if (joint < 0 || model->jnt_type[joint] != mjJNT_FREE) {
      run->slots[b] = model->body_weldid[b] == b ? -1 : run->slots[model->body_weldid[b]];
      continue;
    }
    int slot = run->slots[b] = result->body_count++;
    const mjtNum* qpos = model->qpos0 + model->jnt_qposadr[joint];
    result->bodies[slot] =
        (SettledBody){.body = b, .pose = load_pose(qpos, qpos + 3), .deepest_geoms = {-1, -1}};
    run->tracks[slot] = (Track){.address = model->jnt_qposadr[joint],
                                .outline = outline_build(run->scratch, model, run->data, b),
                                .lift = NEW(run->scratch, double, model->nbody)};
  }
}

static void start(void* context) {
  Run* run = context;
  mjOption* physics = &run->model.opt;
  store_vec(physics->gravity,
            mat_apply(rotation_from_vector(run->options.tilt), load_vec(physics->gravity)));
  run->steps_per_sample = imax(1, (int)lround(kSampleInterval / physics->timestep));

  run->data = own_data(run->scratch, mj_makeData(&run->model));
  if (!run->data) out_of_memory();
  mj_forward(&run->model, run->data);
  track_free_bodies(run);
  sample(run);
}

static void advance(void* context) {
  Run* run = context;
  int end = imin(run->target, run->samples + SAMPLES_PER_REPORT);
  while (run->samples < end && !stopped(run)) {
    for (int i = 0; i < run->steps_per_sample; i++) mj_step(&run->model, run->data);
    run->samples++;
    sample(run);
  }
}

static void forecast(Run* run) {
  Settled* result = run->result;
  result->seconds = run->samples * interval(run);
  double remaining = greater(0, run->options.horizon - result->seconds);
  for (int i = 0; i < result->body_count; i++) {
    const Track* track = &run->tracks[i];
    SettledBody* body = &result->bodies[i];
    body->creep = (Creep){0};
    if (!stopped(run)) {
      body->creep =
          creep_measure(track->outline, track->poses.items, track->poses.count, interval(run));
    }
    body->forecast = body->drift + body->creep.rate * remaining;
  }
}

// Whether a longer run could change the answer for the scene.
static bool in_doubt(const Run* run) {
  double limit = run->options.drift_limit;
  bool doubt = false;
  for (int i = 0; i < run->result->body_count; i++) {
    const SettledBody* body = &run->result->bodies[i];
    if (body->drift >= limit) return false;
    if (body->creep.trend == TREND_STEADY && body->forecast > kDoubtFactor * limit) return false;
    double share = body->creep.trend == TREND_GROWING ? kGrowthShare : 1 / kDoubtFactor;
    doubt |= body->forecast > share * limit;
  }
  return doubt;
}

static void list_carriers(Run* run) {
  const mjModel* model = &run->model;
  for (int i = 0; i < run->result->body_count; i++) {
    SettledBody* body = &run->result->bodies[i];
    double weight = model->body_subtreemass[body->body] * norm(load_vec(model->opt.gravity));
    double least = kLeastCarriedShare * weight * (run->samples + 1);
    LIST(int) carriers = {0};
    for (int b = 0; b < model->nbody; b++) {
      if (run->tracks[i].lift[b] > least) PUSH(run->arena, carriers, b);
    }
    body->carriers = carriers.items;
    body->carrier_count = carriers.count;
  }
}

static int samples_in(const Run* run, double seconds) {
  return imax(1, (int)lround(seconds / interval(run)));
}

static bool run_to(Run* run, int target, Error* error) {
  run->target = target;
  while (run->samples < run->target && !stopped(run)) {
    double fraction = (double)run->samples / imax(target, samples_in(run, run->options.seconds));
    if (!progress_report(run->options.progress, "settle", fraction, error)) return false;
    if (!simulator_call(advance, run, error)) return false;
  }
  forecast(run);
  return true;
}

static bool is_calm(const Run* run) {
  bool calm = run->options.calm > 0;
  for (int i = 0; i < run->result->body_count; i++)
    calm &= run->result->bodies[i].drift < run->options.calm;
  return calm;
}

static bool run_until_sure(Run* run, Error* error) {
  const SettleOptions* options = &run->options;
  if (!simulator_call(start, run, error) ||
      !run_to(run, samples_in(run, options->seconds / 4), error))
    return false;
  if (is_calm(run)) return true;
  if (!run_to(run, samples_in(run, options->seconds), error)) return false;
  const int most = samples_in(run, options->most_seconds);
  while (!stopped(run) && run->target < most && in_doubt(run)) {
    if (!run_to(run, imin(2 * run->target, most), error)) return false;
  }
  return true;
}

bool settle_run(Arena* arena, const mjModel* model, SettleOptions options, Settled* result,
                Error* error) {
  *result = (Settled){0};
  Run run = {.arena = arena,
             .scratch = arena_child(arena),
             .model = *model,
             .options = options,
             .result = result};
  bool finished = run_until_sure(&run, error);
  if (finished) list_carriers(&run);
  arena_release(run.scratch);
  return finished;
}
