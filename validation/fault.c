#include "validation/fault.h"

#include "validation/geoms.h"
#include "validation/isolated.h"

// A body may come to touch what lies within this many drift limits before it has clearly left.
static const double kReach = 3;

static void add_support(Arena* arena, int slot, Fault* fault) {
  const TestedModel* tested = fault->tested;
  const mjModel* model = &tested->model;
  Affine top;
  const int support = isolated_support(tested, &tested->bodies[slot], &top);
  for (int g = 0; g < model->ngeom && support >= 0; g++) {
    if (tested->slots[model->geom_bodyid[g]] != slot || !geom_collides(model, g)) continue;
    PUSH(arena, fault->touches,
         (Touch){g, support, geoms_collide(model, g, support), 0, top.offset, top.linear.z});
  }
}

// A body moves onto other geoms, so it is taken whole. The world's geoms have nothing in common.
static void give_say(const mjModel* model, int geom, Say say, Say* geoms) {
  const int body = model->geom_bodyid[geom];
  const int first = body ? model->body_geomadr[body] : geom;
  for (int g = first; g < first + (body ? model->body_geomnum[body] : 1); g++)
    if (say > geoms[g] && (model->geom_contype[g] || model->geom_conaffinity[g])) geoms[g] = say;
}

// A stack sinks by the sum of its contacts, so then the bodies beneath have a say too.
static void add_touches(Arena* arena, Arena* scratch, Fault* fault) {
  const TestedModel* tested = fault->tested;
  const bool goes_down = fault->symptom == CAUSE_PUSHED || fault->symptom == CAUSE_SINKS;
  mjData* state = touch_state(scratch, tested);
  bool* is_listed = COPY(scratch, bool, fault->failing, tested->body_count);
  LIST(int) slots = {0};
  for (int slot = 0; slot < tested->body_count; slot++)
    if (is_listed[slot]) PUSH(scratch, slots, slot);
  for (int k = 0; k < slots.count; k++) {
    const Touches own =
        touches_of(scratch, tested, state, slots.items[k], kReach * tested->options.drift_limit);
    for (int i = 0; i < own.count; i++) {
      const Touch* touch = &own.items[i];
      PUSH(arena, fault->touches, *touch);
      const int other = tested->slots[tested->model.geom_bodyid[touch->other]];
      if (!goes_down || other < 0 || is_listed[other] || !touch_is_beneath(tested, touch)) continue;
      is_listed[other] = true;
      PUSH(scratch, slots, other);
    }
  }
}

void fault_survey(Arena* arena, Fault* fault) {
  const TestedModel* tested = fault->tested;
  const mjModel* model = &tested->model;
  fault->touches = (Touches){0};
  if (fault->suite == SUITE_DROP || fault->suite == SUITE_SLIDE) {
    for (int slot = 0; slot < tested->body_count; slot++)
      if (fault->failing[slot]) add_support(arena, slot, fault);
  } else {
    Arena* scratch = arena_child(arena);
    add_touches(arena, scratch, fault);
    arena_release(scratch);
  }

  fault->geoms = NEW(arena, Say, model->ngeom);
  fault->pairs = NEW(arena, bool, model->npair);
  fault->friction = NAN;
  for (int i = 0; i < fault->touches.count; i++) {
    const Touch* touch = &fault->touches.items[i];
    if (!touch->collides) continue;
    fault->friction = fmax(fault->friction, geoms_friction(model, touch->own, touch->other));
    const int pair = explicit_pair(model, touch->own, touch->other);
    const int own = model->geom_priority[touch->own], other = model->geom_priority[touch->other];
    if (pair >= 0) {
      fault->pairs[pair] = true;
      continue;
    }
    give_say(model, own >= other ? touch->own : touch->other, SAY_LEADING, fault->geoms);
    if (own == other) give_say(model, touch->other, SAY_SHARED, fault->geoms);
  }
}
