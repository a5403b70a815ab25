#include "validation/reshaping.h"

#include "simulator/convert.h"
#include "validation/geoms.h"

// The box that replaces a plane reaches this far beyond the free bodies, and is twice this thick,
// in metres.
static const double kFloorRoom = 1, kFloorHalfThickness = 0.1;

static bool is_listed(Edits edits, Attribute attribute, int id) {
  for (int i = 0; i < edits.count; i++)
    if (edits.items[i].attribute == attribute && edits.items[i].id == id) return true;
  return false;
}

static void set_once(Arena* arena, Edits* edits, Attribute attribute, int id, const char* value) {
  if (!is_listed(*edits, attribute, id)) PUSH(arena, *edits, (Edit){attribute, id, value});
}

// Bits are only added, so whatever collided before still does. A geom that collides with nothing
// is the one to change.
static void join_masks(Arena* arena, const mjModel* model, const Touch* touch, Edits* edits) {
  const int exclude = explicit_exclude(model, touch->own, touch->other);
  if (exclude >= 0) {
    set_once(arena, edits, EXCLUDE_REMOVE, exclude, NULL);
    return;
  }
  const bool is_ghost =
      !model->geom_contype[touch->other] && !model->geom_conaffinity[touch->other];
  const int changed = is_ghost ? touch->other : touch->own;
  const int kept = is_ghost ? touch->own : touch->other;
  if (model->geom_contype[kept]) {
    const int mask = model->geom_conaffinity[changed] | model->geom_contype[kept];
    set_once(arena, edits, GEOM_CONAFFINITY, changed, arena_format(arena, "%d", mask));
  } else if (model->geom_conaffinity[kept]) {
    const int mask = model->geom_contype[changed] | model->geom_conaffinity[kept];
    set_once(arena, edits, GEOM_CONTYPE, changed, arena_format(arena, "%d", mask));
  }
}

void let_collide(Arena* arena, const Fault* fault, double level, Edits* edits) {
  (void)level;
  const TestedModel* tested = fault->tested;
  const mjModel* model = &tested->model;
  bool* stands = NEW(arena, bool, tested->body_count);
  for (int pass = 0; pass < 2; pass++) {
    for (int i = 0; i < fault->touches.count; i++) {
      const Touch* touch = &fault->touches.items[i];
      const int slot = tested->slots[model->geom_bodyid[touch->own]];
      if (!touch_is_beneath(tested, touch) || touch->distance < -tested->options.penetration_limit)
        continue;
      stands[slot] |= touch->collides;
      if (pass == 1 && !stands[slot]) join_masks(arena, model, touch, edits);
    }
  }
}

void box_for_plane(Arena* arena, const Fault* fault, double level, Edits* edits) {
  (void)level;
  const TestedModel* tested = fault->tested;
  const mjModel* model = &tested->model;
  for (int i = 0; i < fault->touches.count; i++) {
    const Touch* touch = &fault->touches.items[i];
    const int plane = touch->other;
    if (!touch->collides || model->geom_type[plane] != mjGEOM_PLANE ||
        model->geom_type[touch->own] != mjGEOM_MESH || is_listed(*edits, GEOM_TYPE, plane))
      continue;
    double reach = 0;
    for (const FreeBody* body = tested->bodies; body < tested->bodies + tested->body_count;
         body++) {
      reach = greater(reach, body->radius + mju_dist3(ROW(tested->start->subtree_com, body->id, 3),
                                                      ROW(tested->start->geom_xpos, plane, 3)));
    }
    const mjtNum* drawn = ROW(model->geom_size, plane, 3);
    const double least = ceil(reach + kFloorRoom);
    const mjtNum size[] = {greater(drawn[0], least), greater(drawn[1], least), kFloorHalfThickness};
    const Affine pose = load_pose(ROW(model->geom_pos, plane, 3), ROW(model->geom_quat, plane, 4));
    mjtNum position[3];
    store_vec(position, transform(pose, vec3(0, 0, -kFloorHalfThickness)));
    PUSH(arena, *edits, (Edit){GEOM_TYPE, plane, "box"});
    PUSH(arena, *edits, (Edit){GEOM_SIZE, plane, numbers_text(arena, size, 3)});
    PUSH(arena, *edits, (Edit){GEOM_POS, plane, numbers_text(arena, position, 3)});
  }
}

// MuJoCo has built a body whose mass lies at its origin with a diagonal inertia matrix, which
// could not hold the change.
void center_mass(Arena* arena, const Fault* fault, double level, Edits* edits) {
  (void)level;
  const TestedModel* tested = fault->tested;
  for (int slot = 0; slot < tested->body_count; slot++) {
    const FreeBody* body = &tested->bodies[slot];
    const Box box = box_around(body->outline.points, body->outline.count);
    if (!fault->failing[slot] || body->mass != tested->model.body_mass[body->id] ||
        tested->model.body_simple[body->id] ||
        box_distance2(box, load_vec(ROW(tested->model.body_ipos, body->id, 3))) == 0)
      continue;
    mjtNum middle[3];
    store_vec(middle, box_center(box));
    PUSH(arena, *edits, (Edit){INERTIAL_POS, body->id, numbers_text(arena, middle, 3)});
  }
}
