// Coloured objects that a test moves about, photographs and fits through the public API.
#ifndef ATREST_TESTS_PIPELINE_CHANGING_SCENE_H_
#define ATREST_TESTS_PIPELINE_CHANGING_SCENE_H_

#include <atrest.h>
#include <string.h>

#include "core/json.h"
#include "core/random.h"
#include "examples/render.h"
#include "examples/solids.h"
#include "harness/sandbox.h"

enum { MOST_THINGS = 8, SHOT_SIZE = 240 };

typedef struct {
  TrueObject objects[MOST_THINGS];
  Vec3 colors[MOST_THINGS];
  int count;
  Furniture* wall;  ///< may be NULL
} Things;

static const Vec3 kRed = {200, 40, 30}, kGreen = {40, 170, 60}, kBlue = {40, 70, 200},
                  kYellow = {220, 200, 40};

static inline Affine standing(double x, double y, double z, double degrees) {
  return (Affine){rotation_from_vector(vec3(0, 0, radians(degrees))), {x, y, z}};
}

static inline void add_thing(Things* things, const char* name, Solid solid, Vec3 color,
                             Affine pose) {
  things->objects[things->count] = (TrueObject){.name = name, .solid = solid, .pose = pose};
  things->colors[things->count++] = color;
}

typedef struct {
  double bearing;        ///< degrees around the scene; at 0 the camera is on the side of -y
  bool has_names;        ///< the objects are listed under their names
  bool lacks_masks;      ///< for all objects
  bool lacks_pose;       ///< of the camera
  int unmasked;          ///< a label that is taken out of the mask; 0 is none
  const char* previous;  ///< the option
  int threads;
} Shot;

static inline Camera camera_for(Shot shot) {
  const Mat3 turn = rotation_from_vector(vec3(0, 0, radians(shot.bearing)));
  const Vec3 back = mat_apply(turn, vec3(0, -cos(radians(40)), sin(radians(40))));
  const double middle = (SHOT_SIZE - 1) / 2.0;
  return (Camera){
      SHOT_SIZE,
      SHOT_SIZE,
      380,
      380,
      middle,
      middle,
      {{turn.x, cross(turn.x, back), neg(back)}, add_scaled(vec3(0, 0, 0.03), back, 0.7)}};
}

/// Each picture has noise of its own.
static inline AtrestView shoot(Arena* arena, Things* things, Shot shot) {
  const Camera camera = camera_for(shot);
  const ExampleTruth truth = {things->objects, things->count, things->wall, things->wall != NULL,
                              .support = {{0, 0, 1}, 0}};
  const Hit* hits = render_hits(arena, &truth, &camera);
  const int size = SHOT_SIZE * SHOT_SIZE;
  float* depth = NEW(arena, float, size);
  uint16_t* mask = NEW(arena, uint16_t, size);
  uint8_t* color = NEW(arena, uint8_t, 3 * size);
  double* pose = NEW(arena, double, 16);
  Random random = {shot.previous ? 2 + (uint64_t)things->count : 1};
  for (int i = 0; i < size; i++) {
    const int object = hits[i].object;
    depth[i] = (float)(hits[i].depth + random_uniform(&random, -1e-3, 1e-3));
    mask[i] = (uint16_t)(object + 1 == shot.unmasked ? 0 : object + 1);
    const Vec3 paint = object < 0 ? vec3(170, 160, 150) : things->colors[object];
    for (int k = 0; k < 3; k++)
      color[3 * i + k] = (uint8_t)(component(paint, k) * (0.75 + 0.25 * hits[i].normal.z));
  }
  affine_to_rows(camera.pose, pose);
  return (AtrestView){sizeof(AtrestView),
                      depth,
                      shot.lacks_masks ? NULL : mask,
                      color,
                      shot.lacks_pose ? NULL : pose,
                      .fx = camera.fx,
                      camera.fy,
                      camera.cx,
                      camera.cy,
                      SHOT_SIZE,
                      .height = SHOT_SIZE};
}

static inline void release_fitted(void* result) {
  atrest_result_free(result);
}

/// `priors` may be NULL. The result is NULL after a failure, whose message is in `error`.
static inline AtrestResult* try_fit(Sandbox* box, Things* things, Shot shot, AtrestPrior* priors,
                                    AtrestError* error) {
  const AtrestView view = shoot(box->arena, things, shot);
  if (!priors) priors = NEW(box->arena, AtrestPrior, things->count);
  for (int b = 0; b < things->count; b++) {
    priors[b].size = sizeof(AtrestPrior);
    priors[b].name = things->objects[b].name;
    priors[b].mask_id = b + 1;
  }
  const AtrestScene scene = {.size = sizeof scene,
                             .views = &view,
                             .view_count = 1,
                             .objects = shot.has_names ? priors : NULL,
                             .object_count = shot.has_names ? things->count : 0};
  AtrestOptions options = atrest_default_options();
  options.previous = shot.previous;
  options.threads = shot.threads;
  options.html = false;
  AtrestResult* result;
  (void)atrest_fit_scene(&scene, &options, &result, error);
  arena_defer(box->arena, release_fitted, result);
  return result;
}

/// It must rest, and is saved in `folder`.
static inline AtrestResult* fit_with(Sandbox* box, Things* things, Shot shot, AtrestPrior* priors,
                                     const char* folder) {
  AtrestError error;
  AtrestResult* result = try_fit(box, things, shot, priors, &error);
  if (!result || atrest_result_save(result, folder, &error) != ATREST_OK)
    fail_msg("%s", error.message);
  if (!atrest_result_at_rest(result)) fail_msg("%s", atrest_result_report(result));
  return result;
}

static inline AtrestResult* fit_into(Sandbox* box, Things* things, Shot shot, const char* folder) {
  return fit_with(box, things, shot, NULL, folder);
}

static inline const AtrestObject* object_named(const AtrestResult* result, const char* name) {
  for (int b = 0; b < atrest_result_object_count(result); b++)
    if (strcmp(atrest_result_object(result, b)->name, name) == 0)
      return atrest_result_object(result, b);
  fail_msg("no object is named \"%s\"", name);
  return atrest_result_object(result, 0);
}

/// A value of the report's objects[index].change.
static inline const json_t* change_of(Sandbox* box, const AtrestResult* result, int index,
                                      const char* key) {
  const json_t* report = json_owned(box->arena, json_loads(atrest_result_report(result), 0, NULL));
  const json_t* object = json_array_get(json_object_get(report, "objects"), (size_t)index);
  return json_object_get(json_object_get(object, "change"), key);
}

#endif  // ATREST_TESTS_PIPELINE_CHANGING_SCENE_H_
