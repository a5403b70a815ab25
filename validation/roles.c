#include "validation/roles.h"

#include "validation/conveyors.h"
#include "validation/geoms.h"
#include "validation/holders.h"

// A body stands on what lies under it within this share of the drift limit.
static const double kStandingShare = 0.5;
enum { MOST_NAMES = 3 };

typedef struct {
  Arena* arena;
  TestedModel* tested;
  Warnings* warnings;
} Job;

static bool owns_any(const TestedModel* tested, int slot, const int* bodies, mjtSize count) {
  for (int i = 0; i < count; i++)
    if (bodies[i] >= 0 && tested->slots[bodies[i]] == slot) return true;
  return false;
}

static bool can_collide(const TestedModel* tested, int slot) {
  const mjModel* model = &tested->model;
  for (int g = 0; g < model->ngeom; g++)
    if (tested->slots[model->geom_bodyid[g]] == slot && geom_collides(model, g)) return true;
  return owns_any(tested, slot, model->flex_vertbodyid, model->nflexvert) ||
         owns_any(tested, slot, model->flex_nodebodyid, model->nflexnode);
}

static bool stands(const TestedModel* tested, Touches touches) {
  for (int i = 0; i < touches.count; i++)
    if (touches.items[i].collides && touch_is_beneath(tested, &touches.items[i])) return true;
  return false;
}

static void assign_roles(void* context) {
  const Job* job = context;
  Arena *arena = job->arena, *scratch = arena_child(arena);
  TestedModel* tested = job->tested;
  mjData* state = touch_state(scratch, tested);
  LIST(const char*) markers = {0};
  for (int slot = 0; slot < tested->body_count; slot++) {
    FreeBody* body = &tested->bodies[slot];
    const Touches touches =
        touches_of(scratch, tested, state, slot, kStandingShare * tested->options.drift_limit);
    body->holder = holders_name(arena, tested, slot, touches);
    body->stands = stands(tested, touches);
    body->hangs = body->holder && !body->stands;
    body->is_marker = !body->holder && !can_collide(tested, slot);
    if (body->is_marker) PUSH(scratch, markers, arena_format(scratch, "\"%s\"", body->name));
  }
  if (markers.count > 0) {
    PUSH(arena, *job->warnings,
         arena_format(arena,
                      "no geom of %s collides, so %s taken for a marker, and falls unjudged; a "
                      "marker stays with mocap=\"true\" in place of its joint, and an object needs "
                      "a geom with a contype",
                      list_text(scratch, markers.items, markers.count, MOST_NAMES),
                      markers.count == 1 ? "it is" : "each is"));
  }
  conveyors_stop(arena, tested, state, job->warnings);
  arena_release(scratch);
}

bool tested_model_with_roles(Arena* arena, const mjModel* model, ValidateOptions options,
                             TestedModel* tested, Warnings* warnings, Error* error) {
  return tested_model_create(arena, model, options, tested, error) &&
         (tested->body_count == 0 ||
          simulator_call(assign_roles, &(Job){arena, tested, warnings}, error));
}
