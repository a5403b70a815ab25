#include "validation/conditions.h"

#include "core/random.h"
#include "simulator/convert.h"

// A nudge shifts a body by the drift limit, and turns it so that its farthest point moves by up to
// as much again. For a small body both are at most this share of its radius.
static const double kNudgeShare = 0.03;
// A nudged body may settle anew. It has collapsed once a point is this many drift limits from its
// place: three times as far as the nudge can have moved it.
static const double kCollapse = 6;
// A training host's solver: its step in seconds, its iterations, and those of its line search.
static const double kTrainingStep = 0.005;
enum { TRAINING_ITERATIONS = 5, TRAINING_SEARCHES = 8 };
// Under default friction, a pile with soft contacts creeps by several drift limits a second. A body
// that goes this many has fallen, or has been thrown.
static const double kThrown = 20;

const Condition kConditions[] = {
    {CONDITION_PLAIN, "as it stands", {0, 0, 0}, 0},
    {CONDITION_TILTED, "under a tilt", {1, 0, 0}, 0},
    {CONDITION_TILTED, "under a tilt", {0, 1, 0}, 0},
    {CONDITION_TILTED, "under a tilt", {-1, 0, 0}, 0},
    {CONDITION_TILTED, "under a tilt", {0, -1, 0}, 0},
    {CONDITION_DEFAULT_OPTIONS, "under MuJoCo's default friction options", {0, 0, 0}, 0},
    {CONDITION_NUDGED, "after a nudge", {0, 0, 0}, 0},
    {CONDITION_NUDGED, "after a nudge", {0, 0, 0}, 1},
    {CONDITION_NUDGED, "after a nudge", {0, 0, 0}, 2},
    {CONDITION_NUDGED, "after a nudge", {0, 0, 0}, 3},
    {CONDITION_NUDGED, "after a nudge", {0, 0, 0}, 4},
    {CONDITION_NUDGED, "after a nudge", {0, 0, 0}, 5},
    {CONDITION_NUDGED, "after a nudge", {0, 0, 0}, 6},
    {CONDITION_NUDGED, "after a nudge", {0, 0, 0}, 7},
    {CONDITION_SMALL_SOLVER, "under a training host's solver", {0, 0, 0}, 0},
};
const int kConditionCount = sizeof kConditions / sizeof *kConditions;

ValidateOptions condition_limits(const Condition* condition, ValidateOptions limits) {
  if (!(condition->kind & (CONDITION_NUDGED | CONDITION_SMALL_SOLVER))) return limits;
  // The nudge itself makes overlaps, and a round body may rock for long after it.
  limits.drift_limit *= condition->kind == CONDITION_NUDGED ? kCollapse : kThrown;
  limits.penetration_limit = limits.stop_speed = INFINITY;
  return limits;
}

void condition_apply(const Condition* condition, double tilt, Run* run) {
  mjOption* physics = &run->model.opt;
  if (condition->kind == CONDITION_TILTED) {
    const Vec3 axis = mat_apply(frame_around(run->tested->up), condition->tilt_axis);
    const Mat3 turn = rotation_from_vector(scale(axis, tilt));
    store_vec(physics->gravity, mat_apply(turn, load_vec(physics->gravity)));
  }
  if (condition->kind == CONDITION_SMALL_SOLVER) {
    run->substeps = imax(1, (int)lround(run->substeps * physics->timestep / kTrainingStep));
    physics->timestep = kTrainingStep;
    physics->integrator = mjINT_IMPLICITFAST;
    physics->iterations = TRAINING_ITERATIONS;
    physics->ls_iterations = TRAINING_SEARCHES;
  }
  if (condition->kind & (CONDITION_DEFAULT_OPTIONS | CONDITION_SMALL_SOLVER)) {
    mjOption defaults;
    mj_defaultOption(&defaults);
    physics->cone = defaults.cone;
    physics->impratio = defaults.impratio;
  }
}

// Seeds come in pairs whose nudges are opposite, so that every gap is both opened and closed.
void condition_disturb(const Condition* condition, double reach, Run* run) {
  if (condition->kind != CONDITION_NUDGED) return;
  const TestedModel* tested = run->tested;
  const Mat3 level = frame_around(tested->up);
  const double sign = condition->seed % 2 ? -1 : 1;
  Random random = {(uint64_t)condition->seed / 2};
  for (const FreeBody* body = tested->bodies; body < tested->bodies + tested->body_count; body++) {
    if (body->radius == 0) continue;
    const double length = sign * lesser(reach, kNudgeShare * body->radius);
    const double bearing = random_uniform(&random, 0, 2 * M_PI);
    const double angle = random_uniform(&random, -1, 1) * length / body->radius;
    const Mat3 turn = rotation_from_vector(scale(tested->up, angle));
    const Vec3 center = load_vec(ROW(tested->start->subtree_com, body->id, 3));
    const Vec3 moved =
        add_scaled(center, mat_apply(level, vec3(cos(bearing), sin(bearing), 0)), length);
    mjtNum* qpos = run->data->qpos + body->qpos;
    store_pose(
        qpos, qpos + 3,
        compose((Affine){turn, sub(moved, mat_apply(turn, center))}, load_pose(qpos, qpos + 3)));
  }
  run_refresh(run);
}
