#include "pipeline/see_through.h"

#include "geometry/rays.h"
#include "geometry/union.h"
#include "scene/clouds.h"
#include "solver/tuning.h"

// A reading must lie this far behind the mesh, beyond the error of a rough pose [noise].
static const double kLeastBehind = 12;
// An object is clear if this share of its readings are such. A mask that bleeds over a mesh that is
// too large gives fewer.
static const double kLeastClearShare = 0.2;
// It is left alone unless this many readings remain, to which its mesh can be fitted.
enum { LEAST_KEPT_READINGS = 100 };
// A first look takes one pixel in this many, a prime that follows no column. An object needs no
// second if that gives it this many readings, with under half of the share on the scenery.
enum { SAMPLE_STRIDE = 13, LEAST_SAMPLE = 100 };

typedef struct {
  int view, pixel;
} Reading;

typedef LIST(Reading) Readings;

static Vec3 point_of(const View* view, int pixel) {
  const int row = pixel / view->camera.width;
  return camera_unproject(&view->camera, pixel % view->camera.width, row, view->depth[pixel]);
}

static bool lies_on_scenery(const Observation* observation, Vec3 p) {
  const Vec3 in_model = transform(observation->world_to_model, p);
  for (int i = 0; i < observation->scenery_count; i++) {
    const Scenery* piece = &observation->scenery[i];
    const Vec3 own = mat_apply_transposed(piece->pose.linear, sub(in_model, piece->pose.offset));
    if (union_height(piece->hulls, piece->hull_count, own, NULL) <
        kSceneryBand * observation->noise)
      return true;
  }
  return false;
}

static bool has_posed_mesh(const ObservedObject* object) {
  return object_has_mesh(object) && !object->lacks_pose;
}

// Those of the readings on the scenery that lie well behind the object's mesh.
static int count_behind_mesh(Arena* scratch, const Observation* observation,
                             const ObservedObject* object, Readings readings) {
  const RayTarget* target = ray_target_create(scratch, &object->mesh);
  const Affine to_mesh = affine_inverse(object->pose);
  int count = 0;
  for (int i = 0; i < readings.count; i++) {
    const View* view = &observation->views[readings.items[i].view];
    const Vec3 p = point_of(view, readings.items[i].pixel);
    const Vec3 toward = mat_apply(to_mesh.linear, normalize(sub(view->camera.pose.offset, p)));
    count += ray_first_hit(target, transform(to_mesh, p), toward,
                           kLeastBehind * observation->noise) >= 0;
  }
  return count;
}

// Takes the readings away, and makes the objects' clouds anew.
static void drop_readings(Arena* arena, Arena* scratch, Readings readings,
                          Observation* observation) {
  Frames frames = {
      .views = COPY(arena, View, observation->views, observation->view_count),
      .view_count = observation->view_count,
      .objects = COPY(arena, ObservedObject, observation->objects, observation->object_count),
      .object_count = observation->object_count};
  for (View* view = frames.views; view < frames.views + frames.view_count; view++)
    view->depth = COPY(arena, float, view->depth, view->camera.width * view->camera.height);
  for (int i = 0; i < readings.count; i++)
    frames.views[readings.items[i].view].depth[readings.items[i].pixel] = 0;
  clouds_build(arena, scratch, &frames);
  observation->views = frames.views;
  observation->objects = frames.objects;
}

typedef struct {
  Readings on_scenery;
  int total;
} Tally;

static bool is_surely_opaque(const Tally* sample) {
  return sample->total >= LEAST_SAMPLE &&
         sample->on_scenery.count < kLeastClearShare / 2 * sample->total;
}

// Per object with a posed mesh, of every `stride`th pixel. It leaves out the objects that an
// earlier `sample`, which may be NULL, has shown to be opaque.
static Tally* tally_readings(Arena* arena, const Observation* observation, int stride,
                             const Tally* sample) {
  Tally* tallies = NEW(arena, Tally, observation->object_count);
  bool *is_asked = NEW(arena, bool, observation->object_count), is_any_asked = false;
  for (int b = 0; b < observation->object_count; b++) {
    is_asked[b] =
        has_posed_mesh(&observation->objects[b]) && !(sample && is_surely_opaque(&sample[b]));
    is_any_asked |= is_asked[b];
  }
  for (int v = 0; v < observation->view_count && is_any_asked; v++) {
    const View* view = &observation->views[v];
    for (int p = 0; p < view->camera.width * view->camera.height; p += stride) {
      const int b = view->label[p];
      if (b < 0 || !is_asked[b] || view->depth[p] <= 0) continue;
      tallies[b].total++;
      if (lies_on_scenery(observation, point_of(view, p)))
        PUSH(arena, tallies[b].on_scenery, (Reading){v, p});
    }
  }
  return tallies;
}

TextList drop_depth_seen_through(Arena* arena, Observation* observation) {
  Arena* scratch = arena_child(arena);
  const Tally* tallies = tally_readings(scratch, observation, 1,
                                        tally_readings(scratch, observation, SAMPLE_STRIDE, NULL));
  TextList warnings = {0};
  Readings dropped = {0};
  for (int b = 0; b < observation->object_count; b++) {
    const Readings own = tallies[b].on_scenery;
    const double least = kLeastClearShare * tallies[b].total;
    if (own.count < least || tallies[b].total - own.count < LEAST_KEPT_READINGS ||
        count_behind_mesh(scratch, observation, &observation->objects[b], own) < least)
      continue;
    for (int i = 0; i < own.count; i++) PUSH(scratch, dropped, own.items[i]);
    PUSH(arena, warnings,
         arena_format(arena,
                      "%.0f%% of the depth on \"%s\" shows the scenery behind its mesh, as through "
                      "glass, and is ignored; if it is not clear, check its mask",
                      100.0 * own.count / tallies[b].total, observation->objects[b].name));
  }
  if (dropped.count) drop_readings(arena, scratch, dropped, observation);
  arena_release(scratch);
  return warnings;
}
