#include "validation/conditions.h"

#include "simulator/convert.h"

const Condition kConditions[] = {
    {CONDITION_PLAIN, "as it stands", {0, 0, 0}},
    {CONDITION_TILTED, "under a tilt", {1, 0, 0}},
    {CONDITION_TILTED, "under a tilt", {0, 1, 0}},
    {CONDITION_TILTED, "under a tilt", {-1, 0, 0}},
    {CONDITION_TILTED, "under a tilt", {0, -1, 0}},
    {CONDITION_DEFAULT_OPTIONS, "under MuJoCo's default friction options", {0, 0, 0}},
};
const int kConditionCount = sizeof kConditions / sizeof *kConditions;

void condition_apply(const Condition* condition, double tilt, Run* run) {
  mjOption* physics = &run->model.opt;
  if (condition->kind == CONDITION_TILTED) {
    const Vec3 axis = mat_apply(frame_around(run->tested->up), condition->tilt_axis);
    const Mat3 turn = rotation_from_vector(scale(axis, tilt));
    store_vec(physics->gravity, mat_apply(turn, load_vec(physics->gravity)));
  }
  if (condition->kind == CONDITION_DEFAULT_OPTIONS) {
    mjOption defaults;
    mj_defaultOption(&defaults);
    physics->cone = defaults.cone;
    physics->impratio = defaults.impratio;
  }
}
