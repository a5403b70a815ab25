#include "scene_import/cameras/undistort.h"

#include <stdlib.h>

// Points on each side of the image that are undistorted to find its outline.
enum { OUTLINE_POINTS = 32 };
// The tangent of half the widest field of view, 130°. A pinhole image grows without bound beyond.
static const double kWidest = 2.14;
// Neighbouring pixels show one surface unless it would be steeper than this against the image: 80°.
static const double kSteepest = 5.7;

Camera undistorted_camera(const RawCamera* raw, double growth) {
  Camera camera = raw->camera;
  const double right = camera.width - 1, bottom = camera.height - 1;
  Box box = box_empty();
  for (int i = 0; i < 4 * (OUTLINE_POINTS + 1); i++) {
    const int side = i % 4, step = i / 4;
    const double along = (double)step / OUTLINE_POINTS, end = side % 2;
    const double u = right * (side < 2 ? along : end), v = bottom * (side < 2 ? end : along);
    Vec3 ray;
    if (!raw_camera_ray(raw, u, v, &ray)) {
      ray = camera_ray(&camera, u, v);
      ray = scale(normalize(vec3(ray.x, ray.y, 0)), raw->reach);
    }
    const double x = camera.fx * clamp(ray.x, -kWidest, kWidest) + camera.cx,
                 y = camera.fy * clamp(ray.y, -kWidest, kWidest) + camera.cy;
    box = box_include(box, vec3(clamp(x, right * (1 - growth) / 2, right * (1 + growth) / 2),
                                clamp(y, bottom * (1 - growth) / 2, bottom * (1 + growth) / 2), 0));
  }
  // The shift is whole, so that the pixels near the axis are the raw image's own.
  camera.cx -= round(box.low.x);
  camera.cy -= round(box.low.y);
  camera.width = (int)(round(box.high.x) - round(box.low.x)) + 1;
  camera.height = (int)(round(box.high.y) - round(box.low.y)) + 1;
  return camera;
}

// The four raw pixels around a point, with their bilinear weights.
typedef struct {
  int pixels[4], nearest;
  double weights[4];
} Footprint;

static bool find_footprint(const RawCamera* raw, Vec3 ray, Footprint* footprint) {
  const int width = raw->camera.width, height = raw->camera.height;
  Vec3 at;
  if (!raw_camera_project(raw, ray, &at) ||
      !(at.x > -0.5 && at.x < width - 0.5 && at.y > -0.5 && at.y < height - 0.5))
    return false;
  const double x = clamp(at.x, 0, width - 1), y = clamp(at.y, 0, height - 1);
  const int left = (int)x, top = (int)y;
  for (int i = 0; i < 4; i++) {
    footprint->pixels[i] = imin(top + i / 2, height - 1) * width + imin(left + i % 2, width - 1);
    footprint->weights[i] = (i % 2 ? x - left : 1 - (x - left)) * (i / 2 ? y - top : 1 - (y - top));
  }
  footprint->nearest = (int)(y + 0.5) * width + (int)(x + 0.5);
  return true;
}

// Interpolates the inverse depth, which is linear on a plane, among the pixels that show the same
// surface as the nearest one. So a slope gets no steps, and an edge no points in the air.
static float sample_depth(const View* view, const Footprint* footprint) {
  const double nearest = view->depth[footprint->nearest];
  const double step = kSteepest * nearest / lesser(view->camera.fx, view->camera.fy);
  double weight = 0, inverse = 0;
  for (int i = 0; i < 4; i++) {
    const int pixel = footprint->pixels[i];
    const double depth = view->depth[pixel];
    if (depth == 0 || fabs(depth - nearest) > step ||
        view->label[pixel] != view->label[footprint->nearest])
      continue;
    weight += footprint->weights[i];
    inverse += footprint->weights[i] / depth;
  }
  return inverse > 0 ? (float)(weight / inverse) : 0;
}

static void sample_color(const uint8_t* color, const Footprint* footprint, uint8_t* rgb) {
  for (size_t c = 0; c < 3; c++) {
    double sum = 0;
    for (int i = 0; i < 4; i++)
      sum += footprint->weights[i] * color[3 * (size_t)footprint->pixels[i] + c];
    rgb[c] = (uint8_t)lround(sum);
  }
}

// For each raw pixel, a chain of the new pixels that it is nearest to. A link is an index plus one.
typedef struct {
  int *first, *next;
} Chains;

static int compare_pixels(const void* a, const void* b) {
  return *(const int*)a - *(const int*)b;
}

static void move_proposal(Arena* arena, Chains chains, Proposal* proposal) {
  int count = 0;
  for (int i = 0; i < proposal->count; i++)
    for (int link = chains.first[proposal->pixels[i]]; link; link = chains.next[link - 1]) count++;
  int *pixels = NEW(arena, int, count), *end = pixels;
  for (int i = 0; i < proposal->count; i++) {
    for (int link = chains.first[proposal->pixels[i]]; link; link = chains.next[link - 1])
      *end++ = link - 1;
  }
  qsort(pixels, (size_t)count, sizeof *pixels, compare_pixels);
  proposal->pixels = pixels;
  proposal->count = count;
}

void undistort_view(Arena* arena, Arena* scratch, const RawCamera* raw, Camera pinhole, View* view,
                    uint16_t** values) {
  const View old = *view;
  const uint16_t* old_values = *values;
  const int count = pinhole.width * pinhole.height;
  view->camera = pinhole;
  view->raw = COPY(arena, RawCamera, raw, 1);
  view->depth = NEW(arena, float, count);
  view->label = NEW(arena, int16_t, count);
  if (old.color) view->color = NEW(arena, uint8_t, 3 * (size_t)count);
  if (old_values) *values = NEW(scratch, uint16_t, count);
  Arena* own = arena_child(scratch);
  const Chains chains = {NEW(own, int, old.camera.width* old.camera.height), NEW(own, int, count)};
  for (int i = 0; i < count; i++) {
    const int row = i / pinhole.width;
    Footprint footprint;
    view->label[i] = LABEL_IGNORED;
    if (!find_footprint(raw, camera_ray(&pinhole, i % pinhole.width, row), &footprint)) continue;
    view->label[i] = old.label[footprint.nearest];
    view->depth[i] = sample_depth(&old, &footprint);
    if (old.color) sample_color(old.color, &footprint, view->color + 3 * (size_t)i);
    if (old_values) (*values)[i] = old_values[footprint.nearest];
    chains.next[i] = chains.first[footprint.nearest];
    chains.first[footprint.nearest] = i + 1;
  }
  for (int i = 0; i < view->proposal_count; i++) move_proposal(arena, chains, &view->proposals[i]);
  arena_release(own);
}
