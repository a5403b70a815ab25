// Generated scenes as perception gets them, and ways to spoil them.
#ifndef ATREST_TESTS_PERCEPTION_SCENES_H_
#define ATREST_TESTS_PERCEPTION_SCENES_H_

#include <string.h>

#include "geometry/union.h"
#include "solver/observe.h"

typedef struct {
  Sandbox* box;
  ExampleTruth truth;
  Frames* frames;
  const View* true_views;  ///< with the generator's masks
  const char* warnings;
  Observation seen;
} Shown;

static inline int pixels_of(const View* view) {
  return view->camera.width * view->camera.height;
}

/// The scene has masks and no meshes.
static inline Shown* show(void** state, const char* kind, int views) {
  Sandbox* box = *state;
  Shown* shown = NEW(box->arena, Shown, 1);
  const ExampleOptions options = {
      .kind = kind, .seed = 1, .views = views, .input = EXAMPLE_NO_MESHES};
  assert_succeeds(box, example_generate(box->arena, options, "in", &shown->truth, &box->error));
  shown->box = box;
  shown->frames = read_example(box);
  shown->true_views = COPY(box->arena, View, shown->frames->views, shown->frames->view_count);
  return shown;
}

static inline void remove_mask(Shown* shown, int v) {
  View* view = &shown->frames->views[v];
  view->label = NEW(shown->box->arena, int16_t, pixels_of(view));
  for (int p = 0; p < pixels_of(view); p++) view->label[p] = LABEL_BACKGROUND;
  view->is_unlabelled = true;
}

static inline Shown* without_masks(Shown* shown) {
  for (int v = 0; v < shown->frames->view_count; v++) remove_mask(shown, v);
  shown->frames->object_count = 0;
  return shown;
}

static inline void collect_warning(void* user, const char* message) {
  Shown* shown = user;
  shown->warnings = arena_format(shown->box->arena, "%s%s\n", shown->warnings, message);
}

static inline bool try_with(Shown* shown, PerceptionOptions options) {
  options.warn = collect_warning;
  options.user = shown;
  shown->warnings = "";
  return perceive(shown->box->arena, shown->frames, options, &shown->seen, &shown->box->error);
}

static inline const Observation* look(Shown* shown) {
  assert_succeeds(shown->box, try_with(shown, (PerceptionOptions){0}));
  return &shown->seen;
}

/// About the distance from a point of the user's world to the scenery; negative inside.
static inline double height_over_scenery(const Observation* seen, Vec3 p) {
  double least = INFINITY;
  for (const Scenery* piece = seen->scenery; piece < seen->scenery + seen->scenery_count; piece++) {
    const Vec3 own = transform(affine_inverse(piece->pose), transform(seen->world_to_model, p));
    least = lesser(least, union_height(piece->hulls, piece->hull_count, own, NULL));
  }
  return least;
}

static inline Vec3 point_of(const View* view, int pixel) {
  const int row = pixel / view->camera.width;
  return camera_unproject(&view->camera, pixel % view->camera.width, row, view->depth[pixel]);
}

#endif  // ATREST_TESTS_PERCEPTION_SCENES_H_
