#include "mjcf_export/parts.h"

#include <string.h>

#include "core/parallel.h"
#include "mjcf_export/contact_hull.h"
#include "mjcf_export/feet.h"

// One body's parts, built on any thread.
typedef struct {
  Arena* arena;
  const SceneParts* scene;
  const Feet* feet;
  LIST(Part) parts;
  const char* hollow;  // the name of a part without volume
} Builder;

// Completes `part` with the mesh of `hull`.
static void add_part(Builder* builder, Part part, const Hull* hull) {
  ContactHull contact;
  if (!contact_hull_build(builder->arena, hull, &contact)) {
    builder->hollow = part.name;
    return;
  }
  hull = &contact.hull;
  part.frame = contact.frame;
  part.mesh = (Mesh){hull->vertices, hull->vertex_count, hull->faces, hull->face_count};
  PUSH(builder->arena, builder->parts, part);
}

static void build_body(void* context, int index, Arena* scratch) {
  (void)scratch;
  Builder* builder = (Builder*)context + index;
  const EstimatedBody* body = &builder->scene->estimate->bodies[index];
  const char* name = builder->scene->observation->objects[index].name;
  for (int h = 0; h < body->hull_count; h++) {
    Part part = {.hull = h, .name = arena_format(builder->arena, "%s_hull%d", name, h)};
    add_part(builder, part, &body->hulls[h]);
  }
  for (int f = 0, number = 0; f < builder->feet->count; f++) {
    const Foot* foot = &builder->feet->items[f];
    if (foot->body != index) continue;
    Part part = {.hull = foot->host,
                 .name = arena_format(builder->arena, "%s_foot%d", name, number++),
                 .is_foot = true,
                 .on_support = foot->on_support};
    add_part(builder, part, &foot->hull);
  }
}

bool parts_build(Arena* arena, const Observation* observation, const Estimate* estimate,
                 int threads, SceneParts* scene, Error* error) {
  int count = estimate->object_count;
  *scene = (SceneParts){observation, estimate, NEW(arena, BodyParts, count)};
  Feet feet = feet_build(arena, estimate);
  Builder* builders = NEW(arena, Builder, count);
  for (int b = 0; b < count; b++) {
    if (strcmp(observation->objects[b].name, "world") == 0)
      return FAIL(error, ERROR_INPUT,
                  "MuJoCo keeps the name \"world\" for itself; rename the object");
    builders[b] = (Builder){.arena = arena_child(arena), .scene = scene, .feet = &feet};
  }
  parallel_for(threads, count, build_body, builders);
  for (int b = 0; b < count; b++) {
    if (builders[b].hollow)
      return FAIL(error, ERROR_INTERNAL, "\"%s\" has no volume", builders[b].hollow);
    scene->bodies[b] = (BodyParts){builders[b].parts.items, builders[b].parts.count};
  }
  return true;
}
