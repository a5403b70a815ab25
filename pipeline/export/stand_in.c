#include "pipeline/export/stand_in.h"

#include "geometry/distance.h"
#include "geometry/union.h"
#include "mjcf_export/contact_profile.h"

// A foot lands on a hull that is within this many clearances of it.
static const double kLanded = 0.25;
// Feet fix the table's slope if they spread both ways by this share of the objects' diagonal.
static const double kLeastSpread = 1e-3;
// The table's thickness, as a share of that diagonal.
static const double kThickness = 0.1;

typedef LIST(Vec3) Points;

static Points placed_vertices(Arena* arena, const ModelGeom* geom, Affine pose) {
  Hull hull = {.vertices = geom->mesh.vertices, .vertex_count = geom->mesh.vertex_count};
  const Primitive ball = {geom->kind, affine_identity(), geom->half_size};
  if (is_primitive(geom) && !hull_of_primitive(arena, &ball, &hull)) hull.vertex_count = 0;
  Points points = {0};
  for (int i = 0; i < hull.vertex_count; i++)
    PUSH(arena, points, transform(compose(pose, geom->frame), hull.vertices[i]));
  return points;
}

static bool lands_on_object(Arena* arena, EarlierObjects objects, int own, const ModelGeom* foot,
                            double reach) {
  for (int b = 0; b < objects.count; b++) {
    if (b == own) continue;
    const EstimatedBody* other = &objects.items[b].body;
    const Arena mark = *arena;
    const Points points = placed_vertices(
        arena, foot, compose(affine_inverse(other->pose), objects.items[own].body.pose));
    const Convex convex = {points.items, points.count, {0, 0, 0}};
    const Box box = box_around(points.items, points.count);
    bool lands = false;
    for (const Hull* hull = other->hulls; hull < other->hulls + other->hull_count; hull++) {
      lands |= box_gap2(box, hull->box) < square(reach) &&
               convex_separation(convex, convex_of(hull), reach).distance < reach;
    }
    arena_rewind(arena, mark);
    if (lands) return true;
  }
  return false;
}

// The vertex that stands farthest out of the body's hulls, in the model's frame.
static Vec3 tip_of(Arena* arena, const EstimatedBody* body, const ModelGeom* foot) {
  const Points points = placed_vertices(arena, foot, affine_identity());
  Vec3 tip = {0};
  double highest = -INFINITY;
  for (int i = 0; i < points.count; i++) {
    const double height = union_height(body->hulls, body->hull_count, points.items[i], NULL);
    if (height > highest) tip = points.items[i];
    highest = greater(highest, height);
  }
  return transform(body->pose, tip);
}

// Returns the tips of the feet that it marks.
static Points mark_feet(Arena* arena, EarlierObjects objects, Model* model) {
  Points tips = {0};
  for (int b = 0; b < objects.count; b++) {
    ModelBody* body = &model->bodies[b];
    body->geoms = COPY(arena, ModelGeom, body->geoms, body->geom_count);
    for (ModelGeom* geom = body->geoms; geom < body->geoms + body->geom_count; geom++) {
      geom->on_scenery =
          geom->is_foot && !lands_on_object(arena, objects, b, geom, kLanded * model->clearance);
      if (geom->on_scenery) PUSH(arena, tips, tip_of(arena, &objects.items[b].body, geom));
    }
  }
  return tips;
}

static Box box_around_objects(EarlierObjects objects, Affine to_frame) {
  Box box = box_empty();
  for (int b = 0; b < objects.count; b++) {
    const EstimatedBody* body = &objects.items[b].body;
    for (const Hull* hull = body->hulls; hull < body->hulls + body->hull_count; hull++) {
      box = box_join(
          box, box_around_posed(hull->vertices, hull->vertex_count, compose(to_frame, body->pose)));
    }
  }
  return box;
}

// The frame of a table's top, which the `tips` are pressed into. Without any, it lies one clearance
// under the objects.
static Affine top_under(Points tips, Box objects, double clearance) {
  if (!tips.count) return (Affine){mat_identity(), {0, 0, objects.low.z - clearance}};
  const Affine spread = principal_frame(tips.items, tips.count);
  const Box box = box_around_posed(tips.items, tips.count, affine_inverse(spread));
  const Vec3 size = sub(box.high, box.low), across = spread.linear.z;
  const Vec3 up = lesser(size.x, size.y) < kLeastSpread * box_diagonal(objects) ? unit_axis(2)
                  : across.z < 0                                                ? neg(across)
                                                                                : across;
  const double press = contact_profile_mujoco(false).press * clearance;
  return (Affine){frame_around(up), add_scaled(spread.offset, up, press)};
}

static void add_box(Arena* arena, const char* name, Affine pose, Box box, Model* model) {
  const ModelGeom geom = {.name = name,
                          .frame = {mat_identity(), box_center(box)},
                          .kind = PRIMITIVE_BOX,
                          .half_size = scale(sub(box.high, box.low), 0.5)};
  model->bodies[model->body_count++] = (ModelBody){.name = name,
                                                   .pose = pose,
                                                   .is_static = true,
                                                   .friction = kDefaultFriction,
                                                   .geoms = COPY(arena, ModelGeom, &geom, 1),
                                                   .geom_count = 1};
}

void stand_in_add(Arena* arena, const Stored* stored, Model* model) {
  const ModelBody* objects = model->bodies;
  model->bodies = NEW(arena, ModelBody, model->object_count + stored->scenery.count + 1);
  for (int b = 0; b < model->object_count; b++) model->bodies[b] = objects[b];
  const Points tips = mark_feet(arena, stored->objects, model);
  for (int i = 0; i < stored->scenery.count; i++) {
    const Scenery* piece = &stored->scenery.items[i];
    add_box(arena, piece->name, piece->pose, piece->hulls->box, model);
  }
  if (stored->scenery.count) return;
  const Affine top =
      top_under(tips, box_around_objects(stored->objects, affine_identity()), model->clearance);
  const Box under = box_around_objects(stored->objects, affine_inverse(top));
  const double rim = box_diagonal(under);
  add_box(arena, "support", top,
          (Box){{under.low.x - rim, under.low.y - rim, -kThickness * rim},
                {under.high.x + rim, under.high.y + rim, 0}},
          model);
}
