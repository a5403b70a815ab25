#include "validation/placing.h"

#include "simulator/convert.h"
#include "validation/geoms.h"
#include "validation/run.h"

// A body is seated this deep, in metres, so that MuJoCo finds its contacts in the first step.
static const double kSeatDepth = 1e-6;
// It is pushed out of overlaps this often, and lowered in this many steps, at most.
enum { MOST_PUSHES = 20, MOST_DESCENTS = 40 };
// A surface is a wall if its normal has less than this share along the vertical.
static const double kSlope = 1e-3;
// The farthest that a body is lowered, in metres.
static const double kLongestFall = 10;
// The damped run loses its speed at this rate, in 1/s, and lasts this many seconds.
static const double kDamping = 5, kRelaxingSeconds = 4;
// A body shows which way it tips within this many seconds.
static const double kTippingSeconds = 0.05;
// A body that has tipped over lies within this many of its radii of where it stood.
static const double kNearby = 2;

void start_at_keyframe(Arena* arena, const Fault* fault, double level, Edits* edits) {
  const mjModel* model = &fault->tested->model;
  const char* name = level < (double)model->nkey ? mj_id2name(model, mjOBJ_KEY, (int)level) : NULL;
  if (name && fault->tested->key < 0) PUSH(arena, *edits, (Edit){VALIDATE_KEYFRAME, 0, name});
}

void start_still(Arena* arena, const Fault* fault, double level, Edits* edits) {
  (void)level;
  const TestedModel* tested = fault->tested;
  const mjModel* model = &fault->subject->model;
  if (tested->key < 0) return;
  mjtNum* qvel = COPY(arena, mjtNum, ROW(model->key_qvel, tested->key, model->nv), model->nv);
  for (int d = 0; d < model->nv; d++) {
    const int slot = tested->slots[model->dof_bodyid[d]];
    if (slot >= 0 && fault->failing[slot]) qvel[d] = 0;
  }
  PUSH(arena, *edits, (Edit){KEY_QVEL, tested->key, numbers_text(arena, qvel, (int)model->nv)});
}

// MuJoCo takes the lengths of springs and the poses of welds from the bodies' own `pos`, so a body
// that is held is moved by a keyframe, as is one with joints.
static void write_start(Arena* arena, const TestedModel* tested, const mjtNum* qpos,
                        const bool* moved, bool turns, Edits* edits) {
  bool any = false, needs_key = tested->key >= 0 || tested->options.qpos;
  for (int slot = 0; slot < tested->body_count; slot++) {
    const FreeBody* body = &tested->bodies[slot];
    any |= moved[slot];
    needs_key |= moved[slot] && (body->holder || (turns && body->jointed));
  }
  if (any && needs_key) {
    PUSH(arena, *edits,
         (Edit){KEY_QPOS, tested->key, numbers_text(arena, qpos, (int)tested->model.nq)});
    return;
  }
  for (int slot = 0; slot < tested->body_count; slot++) {
    const FreeBody* body = &tested->bodies[slot];
    if (!moved[slot]) continue;
    PUSH(arena, *edits, (Edit){BODY_POS, body->id, numbers_text(arena, qpos + body->qpos, 3)});
    if (turns)
      PUSH(arena, *edits,
           (Edit){BODY_QUAT, body->id, numbers_text(arena, qpos + body->qpos + 3, 4)});
  }
}

typedef struct {
  Arena* arena;
  const TestedModel* tested;
  mjData* state;
  bool* waits;  // per free body: it has yet to be seated, so it is no obstacle
} Seating;

// The nearest obstacle, among all or among those that a descent would meet. Its distance is taken
// from where its contact would start to push, and is `reach` if there is none.
static Touch nearest_obstacle(const Seating* seating, int slot, double reach, bool is_descent) {
  const TestedModel* tested = seating->tested;
  const mjModel* model = &tested->model;
  const Arena mark = *seating->arena;
  const Touches touches = touches_of(seating->arena, tested, seating->state, slot, reach);
  Touch nearest = {.distance = reach};
  for (int i = 0; i < touches.count; i++) {
    Touch touch = touches.items[i];
    const int other = tested->slots[model->geom_bodyid[touch.other]];
    const double rise = dot(touch.normal, tested->up);
    if (!touch.collides || (other >= 0 && seating->waits[other]) || (is_descent && rise < kSlope))
      continue;
    touch.distance += kSeatDepth - model->geom_margin[touch.own] - model->geom_margin[touch.other];
    // The two are convex, so the body can come down by this much without crossing their plane.
    if (is_descent) touch.distance /= rise;
    if (touch.distance < nearest.distance) nearest = touch;
  }
  arena_rewind(seating->arena, mark);
  return nearest;
}

// The shortest way out, unless that leads down through a slab that the geom's centre has not
// passed.
static Vec3 way_out(const Seating* seating, Touch overlap) {
  const mjModel* model = &seating->tested->model;
  const mjData* state = seating->state;
  const Vec3 up = seating->tested->up;
  const double height = dot(geom_pose(state, overlap.own).offset, up);
  if (dot(overlap.normal, up) > -kSlope ||
      height < -geom_reach(model, state, overlap.other, neg(up)))
    return scale(overlap.normal, -overlap.distance);
  return scale(up, geom_reach(model, state, overlap.other, up) +
                       geom_reach(model, state, overlap.own, neg(up)));
}

// MuJoCo gives no distance to a flex, a height field or a signed distance field.
static bool has_unmeasured_shapes(const mjModel* model) {
  bool found = model->nflex > 0;
  for (int g = 0; g < model->ngeom; g++)
    found |= model->geom_type[g] == mjGEOM_HFIELD || model->geom_type[g] == mjGEOM_SDF;
  return found;
}

// Returns the shift. A body that nothing lies under is not lowered.
static Vec3 seat(const Seating* seating, int slot) {
  const TestedModel* tested = seating->tested;
  Vec3 shift = {0};
  for (int i = 0; i < MOST_PUSHES; i++) {
    const Touch deepest = nearest_obstacle(seating, slot, kSeatDepth, false);
    if (deepest.distance > -kSeatDepth) break;
    const Vec3 push = way_out(seating, deepest);
    touch_shift(tested, seating->state, slot, push);
    shift = add(shift, push);
  }
  if (has_unmeasured_shapes(&tested->model)) return shift;
  double fall = 0, reach = tested->options.drop_height;
  bool lands = false;
  for (int i = 0; i < MOST_DESCENTS && !lands && fall < kLongestFall; i++) {
    const double room = nearest_obstacle(seating, slot, reach, true).distance;
    lands = room < kSeatDepth / 2;
    if (lands) break;
    touch_shift(tested, seating->state, slot, scale(tested->up, -room));
    fall += room;
    if (room == reach) reach *= 2;
  }
  if (!lands) touch_shift(tested, seating->state, slot, scale(tested->up, fall));
  return add_scaled(shift, tested->up, lands ? -fall : 0);
}

static int lowest_waiting(const Seating* seating) {
  const TestedModel* tested = seating->tested;
  int lowest = -1;
  double least = INFINITY;
  for (int g = 0; g < tested->model.ngeom; g++) {
    const int slot = tested->slots[tested->model.geom_bodyid[g]];
    if (slot < 0 || !seating->waits[slot] || !geom_collides(&tested->model, g)) continue;
    const double bottom = -geom_reach(&tested->model, tested->start, g, neg(tested->up));
    if (bottom < least) lowest = slot;
    least = lesser(least, bottom);
  }
  return lowest;
}

void seat_bodies(Arena* arena, const Fault* fault, double level, Edits* edits) {
  (void)level;
  const TestedModel* tested = fault->tested;
  Arena* scratch = arena_child(arena);
  const Seating seating = {scratch, tested, touch_state(scratch, tested),
                           NEW(scratch, bool, tested->body_count)};
  for (int slot = 0; slot < tested->body_count; slot++)
    seating.waits[slot] = fault->failing[slot] && !tested->bodies[slot].hangs;
  touch_add_riders(scratch, tested, seating.state, seating.waits);
  mjtNum* qpos = seating.state->qpos;
  bool* moved = NEW(scratch, bool, tested->body_count);
  for (int slot; (slot = lowest_waiting(&seating)) >= 0;) {
    seating.waits[slot] = false;
    const Vec3 shift = seat(&seating, slot);
    mjtNum* position = qpos + tested->bodies[slot].qpos;
    store_vec(position, add(load_vec(position), shift));
    moved[slot] = norm(shift) > 10 * kSeatDepth;
  }
  write_start(arena, tested, qpos, moved, false, edits);
  arena_release(scratch);
}

// False if the run breaks down.
static bool relax(Arena* arena, const TestedModel* tested, double seconds, Run* run) {
  run_prepare(run, tested);
  if (!run_start(arena, run)) return false;
  for (int i = tested_model_samples(tested, seconds); i > 0; i--) {
    mju_scl(run->data->qvel, run->data->qvel, exp(-kDamping * tested->options.dt),
            (int)tested->model.nv);
    if (!run_refresh(run) || !run_advance(run)) return false;
  }
  return true;
}

static Vec3 travel_of(const Run* run, const FreeBody* body) {
  return sub(load_vec(ROW(run->data->subtree_com, body->id, 3)),
             load_vec(ROW(run->tested->start->subtree_com, body->id, 3)));
}

// A body that tips turns about the edge of its support, which lies on the side that rises.
void shift_onto_support(Arena* arena, const Fault* fault, double level, Edits* edits) {
  const TestedModel* tested = fault->tested;
  Arena* scratch = arena_child(arena);
  mjData* state = touch_state(scratch, tested);
  bool* moved = NEW(scratch, bool, tested->body_count);
  Run run;
  const bool has_run = relax(scratch, tested, kTippingSeconds, &run);
  for (int slot = 0; slot < tested->body_count && has_run; slot++) {
    const FreeBody* body = &tested->bodies[slot];
    if (!fault->failing[slot] || moved[slot]) continue;
    const Vec3 inward = normalize(cross(tested->up, run_motion(&run, body).spin));
    bool* follows = NEW(scratch, bool, tested->body_count);
    follows[slot] = true;
    touch_add_riders(scratch, tested, state, follows);
    for (int other = 0; other < tested->body_count; other++) {
      if (!follows[other] || moved[other]) continue;
      mjtNum* position = state->qpos + tested->bodies[other].qpos;
      store_vec(position, add_scaled(load_vec(position), inward, level * body->radius));
      moved[other] = true;
    }
  }
  write_start(arena, tested, state->qpos, moved, false, edits);
  arena_release(scratch);
}

void start_at_rest(Arena* arena, const Fault* fault, double level, Edits* edits) {
  (void)level;
  const TestedModel* tested = fault->tested;
  Arena* scratch = arena_child(arena);
  Run run;
  bool is_near = relax(scratch, tested, kRelaxingSeconds, &run);
  bool* moved = NEW(scratch, bool, tested->body_count);
  for (int slot = 0; slot < tested->body_count && is_near; slot++) {
    const FreeBody* body = &tested->bodies[slot];
    const Affine start = body_pose(tested->start, body->id);
    const Vec3 travel = travel_of(&run, body);
    const double away = norm(fault->symptom == CAUSE_FLOATS ? reject(travel, tested->up) : travel);
    const bool is_far = body->is_marker || (!body->hangs && away > kNearby * body->radius);
    if (is_far) mju_copy(run.data->qpos + body->qpos, tested->start->qpos + body->qpos, 7);
    is_near = !is_far || !fault->failing[slot];
    moved[slot] =
        !is_far && (fault->failing[slot] ||
                    outline_displacement(body->outline, start, body_pose(run.data, body->id)) >
                        tested->options.drift_limit);
  }
  if (is_near) write_start(arena, tested, run.data->qpos, moved, true, edits);
  arena_release(scratch);
}
