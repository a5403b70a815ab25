#include "validation/conveyors.h"

#include "core/groups.h"
#include "simulator/convert.h"
#include "validation/geoms.h"

// A surface moves along itself if under this share of its velocity is along its normal.
static const double kAcross = 0.1;
// The impedance of the limit that holds a stopped joint: MuJoCo's highest.
static const double kFirm = mjMAXIMP;
enum { MOST_NAMES = 3 };

// A motor or a velocity servo keeps a joint going. A position servo only takes it somewhere.
static bool drives(const mjModel* model, const mjData* state, int actuator, int joint) {
  const int type = model->actuator_trntype[actuator], act = model->actuator_actadr[actuator];
  if ((type != mjTRN_JOINT && type != mjTRN_JOINTINPARENT) ||
      *ROW(model->actuator_trnid, actuator, 2) != joint)
    return false;
  if (model->actuator_dyntype[actuator] == mjDYN_INTEGRATOR) return state->act_dot[act] != 0;
  if (model->actuator_biastype[actuator] == mjBIAS_AFFINE &&
      ROW(model->actuator_biasprm, actuator, mjNBIAS)[1] != 0)
    return false;
  return state->qfrc_actuator[model->jnt_dofadr[joint]] != 0 ||
         (act >= 0 && state->act_dot[act] != 0);
}

static bool is_driven(const mjModel* model, const mjData* state, int joint) {
  bool driven = state->qvel[model->jnt_dofadr[joint]] != 0;
  for (int a = 0; a < model->nactuator; a++) driven |= drives(model, state, a, joint);
  return driven && model->jnt_stiffness[joint] == 0;
}

// The slide or hinge on a fixed base by which alone the geom moves; -1 for any other geom.
static int only_joint(const mjModel* model, int geom) {
  const int body = model->body_weldid[model->geom_bodyid[geom]];
  if (model->body_dofnum[body] != 1 || model->dof_parentid[model->body_dofadr[body]] >= 0)
    return -1;
  return model->body_jntadr[body];
}

static bool moves_along_itself(const mjModel* model, const mjData* state, int joint,
                               const Touch* touch) {
  const Vec3 axis = load_vec(ROW(state->xaxis, joint, 3));
  const Vec3 arm = sub(touch->point, load_vec(ROW(state->xanchor, joint, 3)));
  const Vec3 velocity = model->jnt_type[joint] == mjJNT_SLIDE ? axis : cross(axis, arm);
  return fabs(dot(velocity, touch->normal)) <= kAcross * norm(velocity) + mjMINVAL;
}

// Per joint, whether it carries a free body along, or would once that has come down.
static bool* find_carriers(Arena* arena, const TestedModel* tested, mjData* state) {
  const mjModel* model = &tested->model;
  bool* carries = NEW(arena, bool, model->njnt);
  for (int slot = 0; slot < tested->body_count; slot++) {
    const double reach = tested->bodies[slot].radius + tested->options.drop_height;
    const Touches touches = touches_of(arena, tested, state, slot, reach);
    for (int i = 0; i < touches.count; i++) {
      const Touch* touch = &touches.items[i];
      const int joint = only_joint(model, touch->other);
      if (joint >= 0 && touch->collides && touch_is_beneath(tested, touch))
        carries[joint] |= moves_along_itself(model, state, joint, touch);
    }
  }
  return carries;
}

// Rollers may be geared to one that is driven, so joints are taken in coupled groups.
static bool* find_conveyor_joints(Arena* arena, const TestedModel* tested, mjData* state) {
  const mjModel* model = &tested->model;
  int* groups = groups_create(arena, (int)model->njnt);
  for (int e = 0; e < model->neq; e++) {
    if (model->eq_type[e] == mjEQ_JOINT && model->eq_active0[e] && model->eq_obj2id[e] >= 0)
      groups_join(groups, model->eq_obj1id[e], model->eq_obj2id[e]);
  }
  bool *driven = NEW(arena, bool, model->njnt), *stops = NEW(arena, bool, model->njnt), any = false;
  for (int j = 0; j < model->njnt; j++) {
    if (model->jnt_type[j] >= mjJNT_SLIDE && is_driven(model, state, j))
      any = driven[group_of(groups, j)] = true;
  }
  if (!any) return stops;
  const bool* carries = find_carriers(arena, tested, state);
  for (int j = 0; j < model->njnt; j++)
    stops[group_of(groups, j)] |= carries[j] && driven[group_of(groups, j)];
  for (int j = 0; j < model->njnt; j++) stops[j] = stops[group_of(groups, j)];
  return stops;
}

// A limit with no range holds it, even on a slope.
static void stop_joint(Arena* arena, TestedModel* tested, const mjData* state, int joint) {
  mjModel* model = &tested->model;
  const mjtNum position = state->qpos[model->jnt_qposadr[joint]];
  *OWN_ROW(arena, model->jnt_limited, model->njnt, joint, 1) = true;
  mju_fill(OWN_ROW(arena, model->jnt_range, model->njnt, joint, 2), position, 2);
  mju_fill(OWN_ROW(arena, model->jnt_solimp, model->njnt, joint, mjNIMP), kFirm, 2);
  if (tested->key >= 0) OWN_ROW(arena, model->key_qvel, model->nkey, tested->key, model->nv)
  [model->jnt_dofadr[joint]] = 0;
  for (int a = 0; a < model->nactuator; a++) {
    if (!drives(model, state, a, joint)) continue;
    *OWN_ROW(arena, model->actuator_forcelimited, model->nactuator, a, 1) = true;
    mju_zero(OWN_ROW(arena, model->actuator_forcerange, model->nactuator, a, 2), 2);
  }
}

// A keyframe may start the load at its conveyor's speed. `runs` is per geom.
static void stop_loads(Arena* arena, TestedModel* tested, mjData* state, const bool* runs) {
  mjModel* model = &tested->model;
  bool* rides = NEW(arena, bool, tested->body_count);
  for (int slot = 0; slot < tested->body_count; slot++) {
    const Touches touches = touches_of(arena, tested, state, slot, tested->options.drift_limit);
    for (int i = 0; i < touches.count; i++) rides[slot] |= runs[touches.items[i].other];
  }
  touch_add_riders(arena, tested, state, rides);
  mjtNum* qvel = OWN_ROW(arena, model->key_qvel, model->nkey, tested->key, model->nv);
  for (int slot = 0; slot < tested->body_count; slot++)
    if (rides[slot]) mju_zero(qvel + tested->bodies[slot].dof, 6);
}

void conveyors_stop(Arena* arena, TestedModel* tested, mjData* state, Warnings* warnings) {
  mjModel* model = &tested->model;
  if (model->nactuator > 0) {
    mj_fwdPosition(model, state);
    mj_fwdVelocity(model, state);
    mj_fwdActuation(model, state);
  }
  const bool* stops = find_conveyor_joints(arena, tested, state);
  bool* runs = NEW(arena, bool, model->ngeom);
  LIST(const char*) names = {0};
  for (int g = 0; g < model->ngeom; g++) {
    const int joint = only_joint(model, g);
    runs[g] = !mju_isZero(ROW(model->geom_surfacevel, g, 6), 6);
    if (runs[g]) PUSH(arena, names, geom_label(arena, model, g));
    runs[g] |= joint >= 0 && stops[joint];
  }
  model->geom_surfacevel = NEW(arena, mjtNum, 6 * model->ngeom);
  for (int j = 0; j < model->njnt; j++) {
    if (!stops[j]) continue;
    stop_joint(arena, tested, state, j);
    PUSH(arena, names,
         arena_format(arena, "\"%s\"", body_label(arena, model, model->jnt_bodyid[j])));
  }
  if (names.count == 0) return;
  if (tested->key >= 0) stop_loads(arena, tested, state, runs);
  PUSH(arena, *warnings,
       arena_format(arena,
                    "rest does not apply on a running conveyor, so %s %s stopped for these runs",
                    list_text(arena, names.items, names.count, MOST_NAMES),
                    names.count == 1 ? "is" : "are"));
}
