#include "solver/objective/silhouette.h"

#include "core/random.h"
#include "solver/tuning.h"

static bool is_inner(const VisibilityView* view, int pixel) {
  const int16_t* at = view->label + pixel;
  const int width = view->camera.width;
  return pixel % width > 0 && pixel % width < width - 1 && at[-1] == *at && at[1] == *at &&
         at[-width] == *at && at[width] == *at;
}

static SightLine sight_line(const VisibilityView* view, int pixel) {
  const Camera* camera = &view->camera;
  const int row = pixel / camera->width;
  const Vec3 ray = camera_ray(camera, pixel % camera->width, row);
  return (SightLine){camera->pose.offset, mat_apply(camera->pose.linear, normalize(ray)),
                     view->empty[pixel] * norm(ray)};
}

Silhouette* silhouettes_find(Arena* arena, const Visibility* visibility, int object_count) {
  Silhouette* silhouettes = NEW(arena, Silhouette, object_count);
  int* offered = NEW(arena, int, object_count);
  Random random = {1};
  for (const VisibilityView* view = visibility->views; view < visibility->views + visibility->count;
       view++) {
    const int width = view->camera.width;
    for (int pixel = width; pixel < width * (view->camera.height - 1); pixel++) {
      const int b = view->label[pixel];
      if (b < 0 || !is_inner(view, pixel)) continue;
      // Reservoir sampling.
      if (++offered[b] <= kSightLines) {
        PUSH(arena, silhouettes[b], sight_line(view, pixel));
        continue;
      }
      const int slot = random_below(&random, offered[b]);
      if (slot < kSightLines) silhouettes[b].items[slot] = sight_line(view, pixel);
    }
  }
  return silhouettes;
}

double share_without_depth(Silhouette silhouette) {
  int count = 0;
  for (int i = 0; i < silhouette.count; i++) count += silhouette.items[i].range == 0;
  return (double)count / imax(silhouette.count, 1);
}
