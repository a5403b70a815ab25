#include "validation/touch.h"

#include "simulator/convert.h"
#include "validation/geoms.h"

// Geoms that are nearer than this many metres give no direction, so one is lifted by ten times it.
static const double kTouching = 1e-6;
// A surface is beneath a body if this share of its normal points up.
static const double kUpward = 0.5;

mjData* touch_state(Arena* arena, const TestedModel* tested) {
  mjData* state = tested_model_start(arena, tested);
  mj_kinematics(&tested->model, state);
  return state;
}

static void shift_geom(mjData* state, int geom, Vec3 shift) {
  mjtNum* position = ROW(state->geom_xpos, geom, 3);
  store_vec(position, add(load_vec(position), shift));
}

void touch_shift(const TestedModel* tested, mjData* state, int slot, Vec3 shift) {
  for (int g = 0; g < tested->model.ngeom; g++)
    if (tested->slots[tested->model.geom_bodyid[g]] == slot) shift_geom(state, g, shift);
}

// By bounding spheres. A plane has none.
static bool may_be_within(const mjModel* model, const mjData* state, int a, int b, double reach) {
  return model->geom_type[b] == mjGEOM_PLANE ||
         mju_dist3(ROW(state->geom_xpos, a, 3), ROW(state->geom_xpos, b, 3)) <=
             model->geom_rbound[a] + model->geom_rbound[b] + reach;
}

static bool measure(const TestedModel* tested, mjData* state, double reach, Touch* touch) {
  const mjModel* model = &tested->model;
  mjtNum ends[6];
  double apart = mj_geomDistance(model, state, touch->own, touch->other, reach, ends);
  if (apart >= reach) return false;
  touch->distance = apart;
  if (fabs(apart) < kTouching) {
    const Vec3 lift = scale(tested->up, 10 * kTouching);
    shift_geom(state, touch->own, lift);
    apart = mj_geomDistance(model, state, touch->own, touch->other, reach + norm(lift), ends);
    shift_geom(state, touch->own, neg(lift));
  }
  touch->point = load_vec(ends + 3);
  if (fabs(apart) >= kTouching) touch->normal = scale(sub(load_vec(ends), touch->point), 1 / apart);
  return true;
}

Touches touches_of(Arena* arena, const TestedModel* tested, mjData* state, int slot, double reach) {
  const mjModel* model = &tested->model;
  Touches touches = {0};
  for (int own = 0; own < model->ngeom; own++) {
    if (tested->slots[model->geom_bodyid[own]] != slot || !geom_collides(model, own)) continue;
    for (int other = 0; other < model->ngeom; other++) {
      const double within = reach + model->geom_margin[own] + model->geom_margin[other];
      Touch touch = {.own = own, .other = other};
      if (tested->slots[model->geom_bodyid[other]] == slot ||
          !may_be_within(model, state, own, other, within))
        continue;
      // A mesh that is only drawn has no hull, and would be slow to measure.
      touch.collides = geoms_collide(model, own, other);
      const bool is_solid = model->geom_type[other] != mjGEOM_MESH ||
                            model->mesh_graphadr[model->geom_dataid[other]] >= 0;
      if ((touch.collides || is_solid) && measure(tested, state, within, &touch))
        PUSH(arena, touches, touch);
    }
  }
  return touches;
}

bool touch_is_beneath(const TestedModel* tested, const Touch* touch) {
  return dot(touch->normal, tested->up) > kUpward;
}

void touch_add_riders(Arena* scratch, const TestedModel* tested, mjData* state, bool* chosen) {
  Touches* touches = NEW(scratch, Touches, tested->body_count);
  for (int slot = 0; slot < tested->body_count; slot++)
    touches[slot] = touches_of(scratch, tested, state, slot, tested->options.drift_limit);
  for (bool grows = true; grows;) {
    grows = false;
    for (int slot = 0; slot < tested->body_count; slot++) {
      for (int i = 0; i < touches[slot].count && !chosen[slot]; i++) {
        const Touch* touch = &touches[slot].items[i];
        const int other = tested->slots[tested->model.geom_bodyid[touch->other]];
        if (other >= 0 && chosen[other] && touch->collides && touch_is_beneath(tested, touch))
          grows = chosen[slot] = true;
      }
    }
  }
}
