#include "validation/holders.h"

#include "simulator/convert.h"
#include "validation/geoms.h"

// Gravity compensation holds a body if it bears this share of its weight. Less is for a robot's
// arm.
static const double kCompensatedShare = 0.5;

// Whether any end of a tendon or a constraint lies on the body, and whether any lies elsewhere.
typedef struct {
  bool on, off;
} Ends;

static void add_end(const TestedModel* tested, int body, int slot, Ends* ends) {
  *(tested->slots[body] == slot ? &ends->on : &ends->off) = true;
}

static void add_tendon(const TestedModel* tested, int tendon, int slot, Ends* ends) {
  const mjModel* model = &tested->model;
  for (int i = 0; i < model->tendon_num[tendon]; i++) {
    const int wrap = model->tendon_adr[tendon] + i, type = model->wrap_type[wrap];
    if (type == mjWRAP_PULLEY) continue;
    const int* bodies = type == mjWRAP_JOINT  ? model->jnt_bodyid
                        : type == mjWRAP_SITE ? model->site_bodyid
                                              : model->geom_bodyid;
    add_end(tested, bodies[model->wrap_objid[wrap]], slot, ends);
  }
}

static bool tendon_ties(const TestedModel* tested, int tendon, int slot) {
  Ends ends = {0};
  add_tendon(tested, tendon, slot, &ends);
  return ends.on && ends.off;
}

// One with none of these is only drawn or measured.
bool tendon_holds(const TestedModel* tested, int tendon, int slot) {
  const mjModel* model = &tested->model;
  const bool pulls = model->tendon_limited[tendon] || model->tendon_stiffness[tendon] != 0 ||
                     !mju_isZero(ROW(model->tendon_stiffnesspoly, tendon, mjNPOLY), mjNPOLY) ||
                     model->tendon_damping[tendon] != 0 || model->tendon_frictionloss[tendon] != 0;
  return pulls && tendon_ties(tested, tendon, slot);
}

bool equality_holds(const TestedModel* tested, int equality, int slot) {
  const mjModel* model = &tested->model;
  const int type = model->eq_type[equality];
  Ends ends = {0};
  for (int side = 0; side < 2 && model->eq_active0[equality]; side++) {
    const int id = (side ? model->eq_obj2id : model->eq_obj1id)[equality];
    if (type == mjEQ_TENDON && id >= 0) add_tendon(tested, id, slot, &ends);
    if (type != mjEQ_CONNECT && type != mjEQ_WELD) continue;
    add_end(tested, model->eq_objtype[equality] == mjOBJ_SITE ? model->site_bodyid[id] : id, slot,
            &ends);
  }
  return ends.on && ends.off;
}

static bool actuator_holds(const TestedModel* tested, int actuator, int slot, Touches touches) {
  const mjModel* model = &tested->model;
  const int id = *ROW(model->actuator_trnid, actuator, 2);
  switch (model->actuator_trntype[actuator]) {
    case mjTRN_JOINT:
    case mjTRN_JOINTINPARENT:
      return id == model->body_jntadr[tested->bodies[slot].id];
    case mjTRN_TENDON:
      return tendon_ties(tested, id, slot);
    case mjTRN_SITE:
      return tested->slots[model->site_bodyid[id]] == slot;
    case mjTRN_BODY:
      for (int i = 0; i < touches.count; i++)
        if (model->geom_bodyid[touches.items[i].other] == id) return true;
      return tested->slots[id] == slot;
    default:
      return false;
  }
}

static bool adheres(const mjModel* model, const Touch* touch) {
  const int pair = explicit_pair(model, touch->own, touch->other);
  if (pair >= 0) return model->pair_adhesion[pair] > 0;
  return touch->collides &&
         (model->geom_adhesion[touch->own] > 0 || model->geom_adhesion[touch->other] > 0);
}

static const char* label(Arena* arena, const mjModel* model, const char* kind, int type, int id) {
  const char* name = mj_id2name(model, type, id);
  return name ? arena_format(arena, "the %s \"%s\"", kind, name)
              : arena_format(arena, "%s %d", kind, id);
}

const char* holders_name(Arena* arena, const TestedModel* tested, int slot, Touches touches) {
  const mjModel* model = &tested->model;
  const FreeBody* body = &tested->bodies[slot];
  for (int e = 0; e < model->neq; e++)
    if (equality_holds(tested, e, slot))
      return label(arena, model, "equality constraint", mjOBJ_EQUALITY, e);
  for (int t = 0; t < model->ntendon; t++)
    if (tendon_holds(tested, t, slot)) return label(arena, model, "tendon", mjOBJ_TENDON, t);
  if (model->jnt_stiffness[model->body_jntadr[body->id]] != 0) return "the spring of its joint";
  if (model->dof_frictionloss[body->dof] >= body->mass * tested->gravity)
    return "the friction of its joint";
  double compensated = 0;
  for (int b = 0; b < model->nbody; b++)
    if (tested->slots[b] == slot) compensated += model->body_gravcomp[b] * model->body_mass[b];
  if (compensated >= kCompensatedShare * body->mass) return "gravity compensation";
  for (int i = 0; i < touches.count; i++)
    if (adheres(model, &touches.items[i])) return "adhesion";
  for (int a = 0; a < model->nactuator; a++)
    if (actuator_holds(tested, a, slot, touches))
      return label(arena, model, "actuator", mjOBJ_ACTUATOR, a);
  return NULL;
}

void holders_release(Arena* arena, Run* run, int slot) {
  const TestedModel* tested = run->tested;
  const FreeBody* body = &tested->bodies[slot];
  mjModel* model = &run->model;
  if (!body->holder) return;
  for (int e = 0; e < model->neq; e++)
    if (equality_holds(tested, e, slot)) run->data->eq_active[e] = false;
  for (int t = 0; t < model->ntendon; t++) {
    if (!tendon_holds(tested, t, slot)) continue;
    *OWN_ROW(arena, model->tendon_limited, model->ntendon, t, 1) = false;
    *OWN_ROW(arena, model->tendon_stiffness, model->ntendon, t, 1) = 0;
    *OWN_ROW(arena, model->tendon_damping, model->ntendon, t, 1) = 0;
    *OWN_ROW(arena, model->tendon_frictionloss, model->ntendon, t, 1) = 0;
    mju_zero(OWN_ROW(arena, model->tendon_stiffnesspoly, model->ntendon, t, mjNPOLY), mjNPOLY);
  }
  *OWN_ROW(arena, model->jnt_stiffness, model->njnt, model->body_jntadr[body->id], 1) = 0;
  mju_zero(OWN_ROW(arena, model->dof_frictionloss, model->nv, body->dof, 1), 6);
  model->body_gravcomp = NEW(arena, mjtNum, model->nbody);
  model->geom_adhesion = NEW(arena, mjtNum, model->ngeom);
  model->pair_adhesion = NEW(arena, mjtNum, model->npair);
}
