#include "mjcf_export/parts.h"

#include "core/parallel.h"
#include "geometry/union.h"
#include "mjcf_export/contact_hull.h"
#include "mjcf_export/feet.h"

// For objects that no colour image shows: hues that are easy to tell apart.
static const Vec3 kPalette[] = {{0.30, 0.47, 0.66}, {0.95, 0.56, 0.17}, {0.35, 0.63, 0.31},
                                {0.88, 0.34, 0.35}, {0.69, 0.48, 0.63}, {0.93, 0.79, 0.28},
                                {0.46, 0.72, 0.70}, {0.61, 0.46, 0.37}};

// The mean colour of each object's pixels.
static void paint(Arena* arena, const Observation* observation, BodyParts* bodies) {
  double* pixels = NEW(arena, double, observation->object_count);
  for (int v = 0; v < observation->view_count; v++) {
    const View* view = &observation->views[v];
    size_t size = view->color ? (size_t)view->camera.width * (size_t)view->camera.height : 0;
    for (size_t i = 0; i < size; i++) {
      int label = view->label[i];
      if (label < 0) continue;
      const uint8_t* rgb = view->color + 3 * i;
      bodies[label].color = add(bodies[label].color, vec3(rgb[0], rgb[1], rgb[2]));
      pixels[label]++;
    }
  }
  for (int b = 0; b < observation->object_count; b++) {
    bodies[b].color = pixels[b] > 0 ? scale(bodies[b].color, 1 / (255 * pixels[b]))
                                    : kPalette[(size_t)b % (sizeof kPalette / sizeof *kPalette)];
  }
}

typedef struct {
  PartKind kind;
  int source;
  ContactHull contact;
  bool is_solid;
} Collider;

// One body's shapes, built on any thread.
typedef struct {
  Arena* arena;
  const EstimatedBody* body;
  const Feet* feet;
  Union surface;
  LIST(Collider) colliders;
} Shapes;

static void add_collider(Shapes* shapes, PartKind kind, int source, const Hull* hull) {
  Collider collider = {.kind = kind, .source = source};
  collider.is_solid = contact_hull_build(shapes->arena, hull, &collider.contact);
  PUSH(shapes->arena, shapes->colliders, collider);
}

static void build_shapes(void* context, int index, Arena* scratch) {
  (void)scratch;
  Shapes* shapes = (Shapes*)context + index;
  const EstimatedBody* body = shapes->body;
  shapes->surface = union_build(shapes->arena, body->hulls, body->hull_count);
  for (int h = 0; h < body->hull_count; h++) add_collider(shapes, PART_HULL, h, &body->hulls[h]);
  for (int f = 0; f < shapes->feet->count; f++) {
    const Foot* foot = &shapes->feet->items[f];
    if (foot->body == index) add_collider(shapes, PART_FOOT, foot->host, &foot->hull);
  }
}

static bool write_parts(Arena* arena, const char* object, const Shapes* shapes, BodyParts* body,
                        Error* error) {
  body->parts = NEW(arena, Part, 1 + shapes->colliders.count);
  const char* name = arena_format(arena, "%s_visual", object);
  body->parts[body->part_count++] = (Part){PART_VISUAL, -1, name, affine_identity(),
                                           asset_from_surface(arena, name, &shapes->surface)};
  for (int i = 0; i < shapes->colliders.count; i++) {
    const Collider* collider = &shapes->colliders.items[i];
    name = collider->kind == PART_HULL
               ? arena_format(arena, "%s_hull%d", object, i)
               : arena_format(arena, "%s_foot%d", object, i - shapes->body->hull_count);
    if (!collider->is_solid) return FAIL(error, ERROR_INTERNAL, "\"%s\" has no volume", name);
    body->parts[body->part_count++] =
        (Part){collider->kind, collider->source, name, collider->contact.frame,
               asset_from_hull(arena, name, &collider->contact.hull)};
  }
  return true;
}

bool parts_build(Arena* arena, const Observation* observation, const Estimate* estimate,
                 int threads, SceneParts* scene, Error* error) {
  int count = estimate->body_count;
  *scene = (SceneParts){observation, estimate, NEW(arena, BodyParts, count)};
  Arena* scratch = arena_child(arena);
  paint(scratch, observation, scene->bodies);

  Feet feet = feet_build(scratch, estimate);
  Shapes* shapes = NEW(scratch, Shapes, count);
  for (int b = 0; b < count; b++)
    shapes[b] =
        (Shapes){.arena = arena_child(scratch), .body = &estimate->bodies[b], .feet = &feet};
  parallel_for(threads, count, build_shapes, shapes);

  bool written = true;
  for (int b = 0; b < count && written; b++)
    written =
        write_parts(arena, observation->objects[b].name, &shapes[b], &scene->bodies[b], error);
  arena_release(scratch);
  return written;
}
