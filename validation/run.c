#include "validation/run.h"

#include <stdio.h>

#include "simulator/convert.h"
#include "simulator/simulator.h"
#include "validation/quick_forward.h"

void run_prepare(Run* run, const TestedModel* tested) {
  *run = (Run){.tested = tested,
               .model = tested->model,
               .substeps = tested->options.substeps,
               .culprit = -1};
}

void run_own_scene(Arena* arena, Run* run, bool is_stirred) {
  run->near = near_pairs_create(arena, &run->model);
  if (!is_stirred || run->model.opt.cone != mjCONE_ELLIPTIC) return;
  run->quick = arena_child(arena);
  run->model.opt.disableflags |= mjDSBL_ISLAND;
  run->model.opt.jacobian = mjJAC_SPARSE;
}

static int culprit_of(const mjModel* model, int warning, int index) {
  if (warning == mjWARN_BADQPOS) {
    int joint = (int)model->njnt - 1;
    while (joint > 0 && model->jnt_qposadr[joint] > index) joint--;
    return model->jnt_bodyid[joint];
  }
  bool names_dof =
      warning == mjWARN_INERTIA || warning == mjWARN_BADQVEL || warning == mjWARN_BADQACC;
  return names_dof && index >= 0 && index < model->nv ? model->dof_bodyid[index] : -1;
}

// MuJoCo resets a diverged state, so only its warnings show that the run broke down.
static void note_warnings(Run* run) {
  for (int w = 0; w < mjNWARNING; w++) {
    mjWarningStat warning = run->data->warning[w];
    if (warning.number == 0) continue;
    (void)snprintf(run->breakdown, sizeof run->breakdown, "MuJoCo warns: %s",
                   mju_warningText(w, (size_t)warning.lastinfo));
    run->culprit = culprit_of(&run->model, w, warning.lastinfo);
    return;
  }
}

static void refresh(void* context) {
  Run* run = context;
  mj_checkPos(&run->model, run->data);
  mj_checkVel(&run->model, run->data);
  if (run->near) near_pairs_update(run->near, run->data);
  if (run->quick) {
    quick_forward(run->quick, &run->model, run->data);
  } else {
    mj_forward(&run->model, run->data);
  }
  mj_checkAcc(&run->model, run->data);
  run->most = counts_max(run->most, counts_of(run->data));
  note_warnings(run);
}

// The last part of mj_step. `refresh` is the first part, so the state of each sample is measured
// without solving for its contact forces twice.
static void integrate(Run* run) {
  const int integrator = run->model.opt.integrator;
  if (integrator == mjINT_EULER) {
    mj_Euler(&run->model, run->data);
  } else if (integrator == mjINT_RK4) {
    mj_RungeKutta(&run->model, run->data, 4);
  } else {
    mj_implicit(&run->model, run->data);
  }
}

static void advance(void* context) {
  Run* run = context;
  run->touched = false;
  for (int i = 0; i < run->substeps && !run->breakdown[0]; i++) {
    integrate(run);
    run->updates++;
    refresh(run);
    run->touched |= run->data->ncon > 0;
  }
}

// An error in MuJoCo, such as a full arena, is a fault of the model like any other.
static bool attempt(Run* run, void (*work)(void*), void* context) {
  Error error;
  if (!run->breakdown[0] && !simulator_call(work, context, &error))
    (void)snprintf(run->breakdown, sizeof run->breakdown, "%.250s", error.message);
  return !run->breakdown[0];
}

typedef struct {
  Arena* arena;
  Run* run;
} Start;

static void start(void* context) {
  const Start* job = context;
  job->run->data = tested_model_start(job->arena, job->run->tested);
  refresh(job->run);
}

bool run_start(Arena* arena, Run* run) {
  return attempt(run, start, &(Start){arena, run});
}

bool run_refresh(Run* run) {
  return attempt(run, refresh, run);
}

bool run_advance(Run* run) {
  return attempt(run, advance, run);
}

double run_time(const Run* run) {
  return run->updates * run->model.opt.timestep;
}

Check run_failure(Arena* arena, const Run* run, const char* name) {
  return check_failed(name, CAUSE_DIVERGES, run_time(run),
                      arena_format(arena, "%s", run->breakdown));
}

Motion run_motion(const Run* run, const FreeBody* body) {
  const mjModel* model = &run->model;
  const mjData* data = run->data;
  Motion motion = {.center = load_vec(ROW(data->subtree_com, body->id, 3)),
                   .spin = load_vec(ROW(data->cvel, body->id, 6))};
  for (int b = body->id; b < model->nbody && model->body_rootid[b] == body->id; b++) {
    const mjtNum* twist = ROW(data->cvel, b, 6);  // about the centre of the whole
    Vec3 spin = load_vec(twist), arm = sub(load_vec(ROW(data->xipos, b, 3)), motion.center);
    Vec3 velocity = add(load_vec(twist + 3), cross(spin, arm));
    mjtNum local[3];
    mju_mulMatTVec3(local, ROW(data->ximat, b, 9), twist);
    for (int i = 0; i < 3; i++)
      motion.kinetic_energy += ROW(model->body_inertia, b, 3)[i] * square(local[i]) / 2;
    motion.kinetic_energy += model->body_mass[b] * norm2(velocity) / 2;
    motion.velocity = add_scaled(motion.velocity, velocity, model->body_mass[b] / body->mass);
  }
  motion.potential_energy = body->mass * run->tested->gravity * dot(run->tested->up, motion.center);
  return motion;
}

double run_residual(const Run* run, const FreeBody* body) {
  const mjData* data = run->data;
  double weight = body->mass * run->tested->gravity;
  if (weight == 0) return NAN;
  mjtNum net[6];
  mju_add(net, data->qfrc_smooth + body->dof, data->qfrc_constraint + body->dof, 6);
  // A free joint's force is in the world's frame, and its torque in the body's, about its origin.
  Affine pose = load_pose(data->qpos + body->qpos, data->qpos + body->qpos + 3);
  Vec3 force = load_vec(net), arm = sub(load_vec(ROW(data->subtree_com, body->id, 3)), pose.offset);
  Vec3 torque = sub(mat_apply(pose.linear, load_vec(net + 3)), cross(arm, force));
  return hypot(norm(force), body->radius > 0 ? norm(torque) / body->radius : 0) / weight;
}
