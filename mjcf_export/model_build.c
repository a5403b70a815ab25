#include "mjcf_export/model_build.h"

#include "core/parallel.h"
#include "mjcf_export/contact_hull.h"
#include "mjcf_export/feet.h"

// An object alone stands on those of its feet that reach below this many clearances.
static const double kSoleHeight = 8;

// One body's geoms, built on any thread.
typedef struct {
  Arena* arena;
  const Estimate* estimate;
  const ContactProfile* profile;
  const Feet* feet;
  LIST(ModelGeom) geoms;
  const char* hollow;  // the name of a geom without volume
} Builder;

// Completes `geom` with the primitive that `hull` stands for, or else with its mesh.
static void add_solid(Builder* builder, ModelGeom geom, const Hull* hull) {
  if (hull->primitive) {
    geom.kind = hull->primitive->kind;
    geom.frame = hull->primitive->frame;
    geom.half_size = hull->primitive->half_size;
    PUSH(builder->arena, builder->geoms, geom);
    return;
  }
  ContactHull contact;
  if (!contact_hull_build(builder->arena, hull, builder->profile->hull_turn,
                          builder->estimate->clearance, &contact)) {
    builder->hollow = geom.name;
    return;
  }
  hull = &contact.hull;
  geom.frame = contact.frame;
  geom.mesh = (Mesh){hull->vertices, hull->vertex_count, hull->faces, hull->face_count};
  PUSH(builder->arena, builder->geoms, geom);
}

// The first geom has the piece's own name. The names of the others cannot be those of an object's.
static void add_scenery(Builder* builder, const EstimatedBody* body) {
  for (int h = 0; h < body->hull_count; h++) {
    const Hull* hull = &body->hulls[h];
    const char* name = h ? arena_format(builder->arena, "%s_part%d", body->name, h) : body->name;
    const Vec3 half_size = scale(sub(hull->box.high, hull->box.low), 0.5);
    if (hull_fills_its_box(hull)) {
      const Affine frame = {mat_identity(), box_center(hull->box)};
      PUSH(
          builder->arena, builder->geoms,
          (ModelGeom){.name = name, .frame = frame, .kind = PRIMITIVE_BOX, .half_size = half_size});
    } else {
      add_solid(builder, (ModelGeom){.name = name}, hull);
    }
  }
}

static void build_geoms(void* context, int index, Arena* scratch) {
  (void)scratch;
  Builder* builder = (Builder*)context + index;
  const EstimatedBody* body = &builder->estimate->bodies[index];
  if (is_scenery(builder->estimate, index)) {
    add_scenery(builder, body);
    return;
  }
  for (int h = 0; h < body->hull_count; h++) {
    ModelGeom geom = {.name = arena_format(builder->arena, "%s_hull%d", body->name, h)};
    add_solid(builder, geom, &body->hulls[h]);
  }
  for (int f = 0, number = 0; f < builder->feet->count; f++) {
    const Foot* foot = &builder->feet->items[f];
    if (foot->body != index) continue;
    ModelGeom geom = {.name = arena_format(builder->arena, "%s_foot%d", body->name, number++),
                      .is_foot = true,
                      .on_scenery = foot->on_scenery};
    add_solid(builder, geom, &foot->hull);
  }
}

bool model_build(Arena* arena, const Estimate* estimate, ContactProfile profile, int threads,
                 Model* model, Error* error) {
  const int count = estimate->body_count;
  const Feet feet =
      profile.has_feet ? feet_build(arena, estimate, profile.press, threads) : (Feet){0};
  Builder* builders = NEW(arena, Builder, count);
  for (int b = 0; b < count; b++)
    builders[b] = (Builder){arena_child(arena), estimate, &profile, .feet = &feet};
  parallel_for(threads, count, build_geoms, builders);

  *model = (Model){.bodies = NEW(arena, ModelBody, count),
                   .object_count = estimate->object_count,
                   .body_count = count,
                   .gravity = estimate->gravity,
                   .clearance = estimate->clearance};
  for (int b = 0; b < count; b++) {
    if (builders[b].hollow)
      return FAIL(error, ERROR_INTERNAL, "\"%s\" has no volume", builders[b].hollow);
    const EstimatedBody* body = &estimate->bodies[b];
    model->bodies[b] = (ModelBody){.name = body->name,
                                   .pose = body->pose,
                                   .is_static = body->is_static,
                                   .mass = body->mass,
                                   .friction = body->friction,
                                   .geoms = builders[b].geoms.items,
                                   .geom_count = builders[b].geoms.count};
  }
  return true;
}

static double lowest_height(const ModelGeom* geom, Affine pose) {
  const Affine frame = compose(pose, geom->frame);
  if (is_primitive(geom))
    return primitive_farthest(&(Primitive){geom->kind, frame, geom->half_size}, vec3(0, 0, -1)).z;
  double lowest = INFINITY;
  for (int i = 0; i < geom->mesh.vertex_count; i++)
    lowest = lesser(lowest, transform(frame, geom->mesh.vertices[i]).z);
  return lowest;
}

Model model_of_object(Arena* arena, const Model* model, int object) {
  ModelBody* body = COPY(arena, ModelBody, &model->bodies[object], 1);
  body->geoms = COPY(arena, ModelGeom, body->geoms, body->geom_count);
  ModelGeom* const end = body->geoms + body->geom_count;

  body->pose.offset = vec3(0, 0, 0);
  double lowest = INFINITY;
  for (const ModelGeom* geom = body->geoms; geom < end; geom++)
    lowest = lesser(lowest, lowest_height(geom, body->pose));
  const Vec3 center = transform(body->pose, body->mass.center);
  body->pose.offset = vec3(-center.x, -center.y, -lowest);

  for (ModelGeom* geom = body->geoms; geom < end; geom++)
    geom->on_scenery =
        geom->is_foot && lowest_height(geom, body->pose) < kSoleHeight * model->clearance;
  return (Model){body, 1, 1, .gravity = model->gravity, .clearance = model->clearance};
}
