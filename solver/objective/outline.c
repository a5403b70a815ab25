#include "solver/objective/outline.h"

#include "core/random.h"
#include "solver/tuning.h"

// Whether the object at pixel `p` ends one `step` away. A mask that bleeds onto the background does
// not count: the pixel must continue the surface behind it.
static bool ends_at(const View* view, int p, int step, double jump) {
  const int label = view->label[p];
  const double depth = view->depth[p], inner = view->depth[p - step],
               innermost = view->depth[p - 2 * step];
  if (view->label[p + step] == label && view->depth[p + step] < depth + 2 * jump) return false;
  if (view->label[p - step] != label || view->label[p - 2 * step] != label || inner <= 0 ||
      innermost <= 0)
    return false;
  return fabs(depth - (2 * inner - innermost)) < jump && fabs(inner - innermost) < jump;
}

// The same for a pixel without a depth. A narrow fringe of those may be the shadow of a stereo
// camera, onto which the mask spills, so the gap in the depth must reach well into the mask.
static bool ends_unread(const VisibilityView* view, int p, int step) {
  const int label = view->label[p];
  if (view->label[p + 2 * step] == label || view->label[p + step] != label) return false;
  for (int k = 0, at = p; k < kUnreadPixels; k++, at -= step) {
    if (at < 0 || at >= view->camera.width * view->camera.height || view->label[at] != label ||
        view->empty[at] > 0)
      return false;
  }
  return true;
}

// True for most pixels of an object, at which it ends in no direction.
static bool is_within_surface(const View* view, int p, double jump) {
  const int steps[4] = {1, -1, view->camera.width, -view->camera.width};
  bool is_within = view->depth[p] > 0;
  for (int k = 0; k < 4; k++)
    is_within &= (view->label[p + steps[k]] == view->label[p]) &
                 (view->depth[p + steps[k]] < view->depth[p] + 2 * jump);
  return is_within;
}

static SeenPoint outline_point(const View* view, const Camera* camera, int u, int v, int du,
                               int dv) {
  double depth = view->depth[v * camera->width + u];
  if (depth <= 0) {
    return (SeenPoint){
        .position = camera->pose.offset,
        .toward = normalize(mat_apply(camera->pose.linear, neg(camera_ray(camera, u, v))))};
  }
  Vec3 position = camera_unproject(camera, u + kOutlineOffset * du, v + kOutlineOffset * dv, depth);
  return (SeenPoint){position, mat_apply(camera->pose.linear, vec3(du, dv, 0)),
                     normalize(sub(camera->pose.offset, position))};
}

SeenPoints* outlines_find(Arena* arena, const Observation* observation,
                          const Visibility* visibility) {
  static const int kWays[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
  SeenPoints* outlines = NEW(arena, SeenPoints, observation->object_count);
  int* offered = NEW(arena, int, observation->object_count);
  for (int b = 0; b < observation->object_count; b++)
    outlines[b].items = NEW(arena, SeenPoint, kOutlinePoints);
  Random random = {1};
  for (int i = 0; i < observation->view_count; i++) {
    const View* view = &observation->views[i];
    const int width = view->camera.width;
    for (int p = 2 * width; p < width * (view->camera.height - 2); p++) {
      const int b = view->label[p];
      if (b < 0) continue;
      if (is_within_surface(view, p, kOutlineJump * observation->noise) || p % width < 2 ||
          p % width >= width - 2)
        continue;
      for (int k = 0; k < 4; k++) {
        const int step = kWays[k][1] * width + kWays[k][0];
        if (view->depth[p] > 0 ? !ends_at(view, p, step, kOutlineJump * observation->noise)
                               : !ends_unread(&visibility->views[i], p, step))
          continue;
        // Reservoir sampling.
        int slot = ++offered[b] <= kOutlinePoints ? outlines[b].count++
                                                  : random_below(&random, offered[b]);
        if (slot >= kOutlinePoints) continue;
        outlines[b].items[slot] = outline_point(view, &visibility->views[i].camera, p % width,
                                                p / width, kWays[k][0], kWays[k][1]);
      }
    }
  }
  return outlines;
}
