#include "scene/clouds.h"

#include <limits.h>
#include <stddef.h>

// Masks bleed and depth smears at an object's rim, so the rim is left out, unless the rest has
// fewer points than this, or less than this share of all: then the object is small or thin.
enum { LEAST_INNER_POINTS = 30 };
static const double kLeastInnerShare = 0.2;
// Points of the background that are kept per view. Without a camera, they are all that perception
// has of the scenery and of objects without labels, so far more are kept.
enum { BACKGROUND_POINTS = 30000, CLOUD_POINTS = 1000000 };

typedef struct {
  size_t all, inner;  // pixels with depth
  bool keeps_rim;
} Tally;

static size_t pixel_at(const View* view, int u, int v) {
  return (size_t)v * (size_t)view->camera.width + (size_t)u;
}

// Whether the eight neighbours show the same object. The image's border is no rim.
static bool is_inner(const View* view, int u, int v) {
  const int16_t* own = &view->label[pixel_at(view, u, v)];
  const ptrdiff_t width = view->camera.width, left = -(u > 0), right = u + 1 < width;
  const int16_t *above = v > 0 ? own - width : own,
                *below = v + 1 < view->camera.height ? own + width : own;
  return !((above[left] ^ *own) | (*above ^ *own) | (above[right] ^ *own) | (own[left] ^ *own) |
           (own[right] ^ *own) | (below[left] ^ *own) | (*below ^ *own) | (below[right] ^ *own));
}

static Cloud cloud_with_room(Arena* arena, size_t count) {
  if (count > INT_MAX) out_of_memory();
  return (Cloud){.points = NEW_UNSET(arena, Vec3, count), .views = NEW(arena, int, count)};
}

static void add_pixel(Cloud* cloud, const View* views, int index, int u, int v) {
  const View* view = &views[index];
  cloud->points[cloud->count] =
      camera_unproject(&view->camera, u, v, view->depth[pixel_at(view, u, v)]);
  cloud->views[cloud->count++] = index;
}

// Adds a view's pixels to the objects' tallies, and returns the background's count.
static size_t tally_view(const View* view, Tally* tallies) {
  size_t background = 0;
  for (int v = 0; v < view->camera.height; v++) {
    for (int u = 0; u < view->camera.width; u++) {
      size_t pixel = pixel_at(view, u, v);
      if (view->depth[pixel] == 0) continue;
      if (view->label[pixel] == LABEL_BACKGROUND) {
        background++;
      } else if (view->label[pixel] != LABEL_IGNORED) {
        tallies[view->label[pixel]].all++;
        tallies[view->label[pixel]].inner += is_inner(view, u, v);
      }
    }
  }
  return background;
}

static void add_objects(Frames* frames, int index, const Tally* tallies) {
  const View* view = &frames->views[index];
  for (int v = 0; v < view->camera.height; v++) {
    for (int u = 0; u < view->camera.width; u++) {
      int label = view->label[pixel_at(view, u, v)];
      if (label < 0 || view->depth[pixel_at(view, u, v)] == 0) continue;
      if (!tallies[label].keeps_rim && !is_inner(view, u, v)) continue;
      add_pixel(&frames->objects[label].cloud, frames->views, index, u, v);
    }
  }
}

// Takes the pixels of a square grid, as fine as the budget allows.
static void add_background(Frames* frames, int index, size_t available) {
  const View* view = &frames->views[index];
  Cloud* cloud = &frames->background;
  int stride = imax(1, (int)ceil(sqrt((double)available / BACKGROUND_POINTS)));
  int full = cloud->count + BACKGROUND_POINTS;
  for (int v = stride / 2; v < view->camera.height; v += stride) {
    for (int u = stride / 2; u < view->camera.width && cloud->count < full; u += stride) {
      size_t pixel = pixel_at(view, u, v);
      if (view->label[pixel] != LABEL_BACKGROUND || view->depth[pixel] == 0) continue;
      add_pixel(cloud, frames->views, index, u, v);
    }
  }
}

void clouds_build(Arena* arena, Arena* scratch, Frames* frames) {
  Tally* tallies = NEW(scratch, Tally, frames->object_count);
  frames->background = cloud_with_room(arena, (size_t)frames->view_count * BACKGROUND_POINTS);
  for (int v = 0; v < frames->view_count; v++)
    add_background(frames, v, tally_view(&frames->views[v], tallies));
  for (int i = 0; i < frames->object_count; i++) {
    Tally* tally = &tallies[i];
    tally->keeps_rim = tally->inner < LEAST_INNER_POINTS ||
                       (double)tally->inner < kLeastInnerShare * (double)tally->all;
    frames->objects[i].cloud = cloud_with_room(arena, tally->keeps_rim ? tally->all : tally->inner);
  }
  for (int v = 0; v < frames->view_count; v++) add_objects(frames, v, tallies);
}

void clouds_from_points(Arena* arena, Arena* scratch, const Vec3* points, Frames* frames) {
  const View* row = &frames->views[0];
  size_t* counts = NEW(scratch, size_t, frames->object_count);
  int available = 0;
  for (int i = 0; i < row->camera.width; i++) {
    if (row->depth[i] == 0) continue;
    if (row->label[i] >= 0) counts[row->label[i]]++;
    available += row->label[i] == LABEL_BACKGROUND;
  }
  for (int i = 0; i < frames->object_count; i++)
    frames->objects[i].cloud = cloud_with_room(arena, counts[i]);
  frames->background = cloud_with_room(arena, (size_t)imin(available, CLOUD_POINTS));
  int stride = 1 + available / CLOUD_POINTS;
  for (int i = 0, passed = 0; i < row->camera.width; i++) {
    int label = row->label[i];
    if (row->depth[i] == 0 || label == LABEL_IGNORED) continue;
    if (label == LABEL_BACKGROUND && passed++ % stride) continue;
    Cloud* cloud = label < 0 ? &frames->background : &frames->objects[label].cloud;
    cloud->points[cloud->count++] = points[i];
  }
}
