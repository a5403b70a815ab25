#include "solver/start/start.h"

#include "core/parallel.h"
#include "core/statistics.h"
#include "solver/alike/alike.h"
#include "solver/alike/copies.h"
#include "solver/completion/bridges.h"
#include "solver/completion/clusters.h"
#include "solver/completion/completion.h"
#include "solver/light/light.h"
#include "solver/objective/outline.h"
#include "solver/start/first_fit.h"
#include "solver/start/from_mesh.h"
#include "solver/start/previous.h"
#include "solver/start/remembered.h"
#include "solver/tuning.h"

typedef struct {
  Scene* scene;
  Arena** arenas;  // per body
  bool* started;
  const int* queue;            // the bodies that are being started
  const int* originals;        // per body
  bool* is_copied;             // per body
  const SeenPoints* outlines;  // per body
  Arena* image_arenas[2];
} Start;

static MeshRole role_of(const Start* start, int b) {
  if (start->originals[b] != b) return MESH_COPY;
  return start->is_copied[b] ? MESH_ORIGINAL : MESH_ALONE;
}

static void scan_images(void* context, int index, Arena* scratch) {
  (void)scratch;
  Start* start = context;
  Scene* scene = start->scene;
  Arena* arena = start->image_arenas[index];
  if (index == 0) {
    start->outlines = outlines_find(arena, scene->observation, &scene->visibility);
  } else {
    scene->silhouettes = silhouettes_find(arena, &scene->visibility, scene->object_count);
  }
}

static Box box_of_seen(SeenPoints points) {
  Box box = box_empty();
  for (int i = 0; i < points.count; i++) box = box_include(box, points.items[i].position);
  return box;
}

static void start_body(void* context, int index, Arena* scratch) {
  const Start* start = context;
  const int b = start->queue[index];
  const Scene* scene = start->scene;
  Body* body = &scene->bodies[b];
  body->points = body->all_points =
      seen_points(start->arenas[b], scratch, &body->object->cloud, &scene->visibility,
                  scene->observation->world_to_model);
  if (body->points.count && !has_mesh(body)) {
    const SeenPoints kept = main_clusters(scratch, scene, b);
    body->points.items = COPY(start->arenas[b], SeenPoint, kept.items, kept.count);
    body->points.count = kept.count;
    smooth_normals(scratch, body->points);
    body->bridges = bridge_points(start->arenas[b], scratch, body->points, &scene->visibility);
  }
  body->points = with_remembered_points(start->arenas[b], scene, b);
  body->seen_box = box_join(box_of_seen(body->points), box_of_seen(body->bridges));
  if (!body->points.count) return;
  if (previous_body(scene, b)) {
    start_from_previous(start->arenas[b], scene, b);
    const Confidence* was = &previous_body(scene, b)->confidence;
    scene->first_shapes[b] =
        (FirstShape){.invented = was->invented_share, .is_loose = was->doubts & DOUBT_HIDDEN_SIZE};
    start->started[b] = fit_body(scratch, scene, body);
  } else if (has_mesh(body)) {
    start->started[b] = start_from_mesh(start->arenas[b], scratch, scene, b, role_of(start, b));
  }
}

static void measure_body(void* context, int b, Arena* scratch) {
  const Start* start = context;
  const Body* body = &start->scene->bodies[b];
  const Moments* shares = body_hull_shares(body, scratch);
  for (int h = 0; h < body->hull_count; h++)
    start->scene->first_shapes[b].volume += shares[h].volume;
}

// A thread that took a large object last would leave the others idle.
static const int* costliest_first(Arena* arena, const Observation* observation) {
  double* keys = NEW(arena, double, observation->object_count);
  for (int b = 0; b < observation->object_count; b++)
    keys[b] =
        -observation->objects[b].mesh.triangle_count - observation->objects[b].cloud.count / 8.0;
  return ascending_order(arena, keys, observation->object_count);
}

void start_scenery(Arena* arena, const Scenery* piece, Scene* scene) {
  const ObservedObject object = {
      .name = piece->name, .friction = piece->friction, .is_static = true};
  Body* body = &scene->bodies[scene->body_count++];
  *body = (Body){
      .object = COPY(arena, ObservedObject, &object, 1), .units = scene->units, .is_frozen = true};
  for (int h = 0; h < piece->hull_count; h++)
    PUSH(arena, scene->scenery, hull_transform(arena, &piece->hulls[h], piece->pose));
  Hull* own = scene->scenery.items + scene->scenery.count - piece->hull_count;
  body_start(arena, body, &(Surface){0}, (Hulls){own, piece->hull_count, 0});
  body_weigh(body, arena);
}

bool start_scene(Arena* arena, Arena* scratch, const Observation* observation, Scene* scene,
                 Error* error) {
  scene->observation = observation;
  scene->units = scene_units(observation);
  scene->visibility = visibility_build(arena, observation);
  const int count = scene->body_count = scene->object_count = observation->object_count;
  scene->first_shapes = NEW(arena, FirstShape, count);
  Start start = {scene, NEW(scratch, Arena*, count), NEW(scratch, bool, count),
                 .is_copied = NEW(scratch, bool, count),
                 .image_arenas = {arena_child(arena), arena_child(arena)}};
  parallel_for(scene->options.threads, 2, scan_images, &start);
  scene->bodies = NEW(arena, Body, count + observation->scenery_count);
  for (int i = 0; i < observation->scenery_count; i++)
    start_scenery(arena, &observation->scenery[i], scene);
  for (int b = 0; b < count; b++) {
    const ObservedObject* object = &observation->objects[b];
    scene->bodies[b] = (Body){.object = object,
                              .units = scene->units,
                              .outline = start.outlines[b],
                              .mesh_map = affine_identity(),
                              .prior_scale = 1,
                              .strain = object->is_exact ? kExactStrainSigma : kMapStrainSigma,
                              .stiffness = object->is_exact ? kExactStiffness : 0};
    start.arenas[b] = arena_child(arena);
  }
  start.originals = originals_find(scratch, scene);
  for (int b = 0; b < count; b++) start.is_copied[start.originals[b]] |= start.originals[b] != b;
  const int* order = costliest_first(scratch, observation);
  for (int first = 0; first < count; first += kBodiesPerReport) {
    if (!progress_report(scene->options.progress, "fit", (double)first / count, error))
      return false;
    start.queue = order + first;
    parallel_for(scene->options.threads, imin(kBodiesPerReport, count - first), start_body, &start);
  }
  copies_take_shapes(scratch, scene, start.originals, start.arenas, start.started);
  complete_shapes(scratch, scene, start.arenas, start.started);
  for (int b = 0; b < count; b++) {
    if (start.started[b]) continue;
    return FAIL(
        error, ERROR_INPUT,
        "objects[%d] \"%s\": its points and any mesh give no solid; check its mask and any mesh", b,
        observation->objects[b].name);
  }
  share_shapes(scratch, scene, start.arenas);
  if (scene->options.is_light) lighten_bodies(scratch, scene, start.arenas);
  parallel_for(scene->options.threads, count, measure_body, &start);
  arena_release(scratch);
  return true;
}
