#include "solver/tracking/tracker.h"

#include "core/parallel.h"
#include "core/statistics.h"
#include "geometry/mesh_samples.h"
#include "solver/tracking/memory.h"
#include "solver/tracking/tuning.h"

// This share of the points at each end does not count in an extent, since masks spill.
static const double kStrayEnd = 0.01;

static double extent_of(Arena* scratch, const Vec3* points, int count, Affine* axes) {
  *axes = principal_frame(points, count);
  double* places = NEW(scratch, double, count);
  for (int i = 0; i < count; i++) places[i] = dot(points[i], axes->linear.x);
  return quantile(places, count, 1 - kStrayEnd) - quantile(places, count, kStrayEnd);
}

static Known know(Arena* arena, Arena* scratch, const EarlierObject* object, Units units) {
  const Mesh* mesh = &object->surface;
  Known known = {object,
                 seen_surface_create(arena, object->memory.points, affine_identity()),
                 {.samples = NEW(arena, Vec3, SHAPE_SAMPLES),
                  .normals = NEW(arena, Vec3, SHAPE_SAMPLES),
                  .weights = NEW(arena, double, SHAPE_SAMPLES),
                  .sample_count = SHAPE_SAMPLES,
                  .units = units},
                 .colors = histogram_of(object->memory)};
  Surface* shape = &known.shape;
  const MeshSample* samples = mesh_samples(scratch, mesh, SHAPE_SAMPLES);
  for (int i = 0; i < SHAPE_SAMPLES; i++) {
    shape->samples[i] = mesh_sample_point(mesh, samples[i]);
    shape->normals[i] = mesh_sample_normal(mesh, samples[i]);
    const bool was_seen = seen_surface_at(&known.seen, shape->samples[i], shape->normals[i],
                                          kExplaining * units.noise) >= 0;
    shape->weights[i] = was_seen || object->mesh_hash ? 1 : kGuessedWeight;
  }
  shape->spacing = sqrt(mesh_area(mesh) / SHAPE_SAMPLES);
  known.tree = kdtree_build(arena, shape->samples, SHAPE_SAMPLES);
  known.extent = extent_of(scratch, shape->samples, SHAPE_SAMPLES, &known.axes);
  return known;
}

static Present present_of(Arena* arena, Arena* scratch, const Scene* scene, int b) {
  const Memory shown = memory_of_views(arena, scratch, scene->observation, &scene->visibility, b);
  Present present = {shown.points, .colors = histogram_of(shown)};
  if (!shown.points.count) return present;
  Vec3* positions = NEW(scratch, Vec3, shown.points.count);
  for (int i = 0; i < shown.points.count; i++) positions[i] = shown.points.items[i].position;
  Affine axes;
  present.extent = extent_of(scratch, positions, shown.points.count, &axes);
  present.middle = axes.offset;
  return present;
}

typedef struct {
  Tracker* tracker;
  const EarlierObject* earlier;
  Arena** arenas;
} Job;

static void prepare(void* context, int task, Arena* scratch) {
  const Job* job = context;
  Tracker* t = job->tracker;
  const int b = task - t->known_count;
  if (b < 0) {
    t->known[task] = know(job->arenas[task], scratch, &job->earlier[task], t->scene.units);
    return;
  }
  t->present[b] = present_of(job->arenas[task], scratch, &t->scene, b);
  // An earlier shape has its true size, so the search for its pose treats it as an exact one.
  ObservedObject* object =
      COPY(job->arenas[task], ObservedObject, &t->scene.observation->objects[b], 1);
  object->is_exact = true;
  t->scene.bodies[b] =
      (Body){.object = object, .units = t->scene.units, .points = t->present[b].points};
}

Tracker tracker_create(Arena* arena, const Observation* observation, EarlierObjects earlier,
                       int threads) {
  const int count = observation->object_count;
  Tracker t = {{.options = {.threads = threads},
                .observation = observation,
                .units = scene_units(observation),
                .visibility = visibility_build(arena, observation),
                .bodies = NEW(arena, Body, count),
                .object_count = count,
                .body_count = count},
               NEW(arena, Known, earlier.count),
               earlier.count,
               NEW(arena, Present, count)};
  for (const Scenery* piece = observation->scenery;
       piece < observation->scenery + observation->scenery_count; piece++) {
    for (int h = 0; h < piece->hull_count; h++)
      PUSH(arena, t.scene.scenery, hull_transform(arena, &piece->hulls[h], piece->pose));
  }
  Job job = {&t, earlier.items, NEW(arena, Arena*, earlier.count + count)};
  for (int i = 0; i < earlier.count + count; i++) job.arenas[i] = arena_child(arena);
  parallel_for(threads, earlier.count + count, prepare, &job);
  return t;
}
