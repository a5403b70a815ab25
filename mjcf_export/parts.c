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

static void add_part(Builder* builder, const char* name, int source, const Hull* hull,
                     bool on_support) {
  ContactHull contact;
  if (!contact_hull_build(builder->arena, hull, &contact)) {
    builder->hollow = name;
    return;
  }
  hull = &contact.hull;
  Mesh mesh = {hull->vertices, hull->vertex_count, hull->faces, hull->face_count};
  PUSH(builder->arena, builder->parts, (Part){source, name, contact.frame, mesh, on_support});
}

static void build_body(void* context, int index, Arena* scratch) {
  (void)scratch;
  Builder* builder = (Builder*)context + index;
  const EstimatedBody* body = &builder->scene->estimate->bodies[index];
  const char* name = builder->scene->observation->objects[index].name;
  for (int h = 0; h < body->hull_count; h++)
    add_part(builder, arena_format(builder->arena, "%s_hull%d", name, h), h, &body->hulls[h],
             false);
  for (int f = 0, number = 0; f < builder->feet->count; f++) {
    const Foot* foot = &builder->feet->items[f];
    if (foot->body != index) continue;
    add_part(builder, arena_format(builder->arena, "%s_foot%d", name, number++), foot->host,
             &foot->hull, foot->on_support);
  }
}

bool parts_build(Arena* arena, const Observation* observation, const Estimate* estimate,
                 int threads, SceneParts* scene, Error* error) {
  int count = estimate->body_count;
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
