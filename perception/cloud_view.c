#include "perception/cloud_view.h"

#include "core/statistics.h"
#include "geometry/kdtree.h"

enum { PROBES = 50, LEAST_SIDE = 16, MOST_SIDE = 1024 };
// The camera sees this many diagonals of the objects' box to each side, but no wider than this
// slope.
static const double kSurroundings = 1.2, kWidest = 2;
// Without objects, it looks at the box that leaves out this share of the points at each side.
static const double kFringe = 0.02;
// Points of a pixel are on one surface if they are within this many pixel widths of the nearest.
static const double kOneSurface = 6;

// The angle at the eye between a point and its fourth neighbour.
static double spacing_of(Arena* arena, const Cloud* cloud, Vec3 eye) {
  if (cloud->count < PROBES) return 0;
  Arena mark = *arena;
  KdTree tree = kdtree_build(arena, cloud->points, cloud->count);
  double angles[PROBES];
  for (int i = 0; i < PROBES; i++) {
    Neighbor found[5];
    Vec3 p = cloud->points[(size_t)i * (size_t)cloud->count / PROBES];
    kdtree_nearest(&tree, p, INFINITY, 5, found);
    angles[i] = sqrt(found[4].distance2) / greater(distance(p, eye), 1e-3);
  }
  arena_rewind(arena, mark);
  return quantile(angles, PROBES, 0.5);
}

static Box inner_box(const Cloud* cloud) {
  enum { SAMPLES = 500 };
  double values[SAMPLES];
  Box box = {0};
  for (int axis = 0; axis < 3 && cloud->count; axis++) {
    for (int i = 0; i < SAMPLES; i++)
      values[i] = component(cloud->points[(size_t)i * (size_t)cloud->count / SAMPLES], axis);
    box.low = add_scaled(box.low, unit_axis(axis), quantile(values, SAMPLES, kFringe));
    box.high = add_scaled(box.high, unit_axis(axis), quantile(values, SAMPLES, 1 - kFringe));
  }
  return box;
}

// Its pixels are as wide as the spacing of the points in the sparsest object.
static Camera aim_camera(Arena* arena, const Frames* frames) {
  Box box = frames->object_count ? box_empty() : inner_box(&frames->background);
  double pixel =
      frames->object_count ? 0 : spacing_of(arena, &frames->background, frames->viewpoint);
  for (int b = 0; b < frames->object_count; b++) {
    const Cloud* cloud = &frames->objects[b].cloud;
    box = box_join(box, box_around(cloud->points, cloud->count));
    pixel = greater(pixel, spacing_of(arena, cloud, frames->viewpoint));
  }
  const Vec3 ray = sub(box_center(box), frames->viewpoint);
  const double width = (frames->object_count ? kSurroundings : 0.5) * box_diagonal(box);
  const double half = lesser(kWidest, width / greater(norm(ray), 1e-3)) + 1e-3;
  const int side = (int)clamp(2 * half / greater(pixel, 1e-4), LEAST_SIDE, MOST_SIDE);
  const double focal = side / (2 * half);
  return (Camera){side,
                  side,
                  focal,
                  focal,
                  side / 2.0,
                  side / 2.0,
                  {frame_around(normalize(ray)), frames->viewpoint}};
}

typedef struct {
  View view;
  double *sums, *weights;  // per pixel; NULL while the nearest depths are being found
} Drawing;

// Each point covers the four pixels around it, so that nothing shows through between points.
static void draw(Drawing* drawing, const Cloud* cloud, int label) {
  const View* view = &drawing->view;
  const Camera* camera = &view->camera;
  for (int i = 0; i < cloud->count; i++) {
    const Vec3 image = camera_project(camera, cloud->points[i]);
    if (!(image.x >= 0 && image.y >= 0 && image.x < camera->width - 1 &&
          image.y < camera->height - 1))
      continue;
    for (int k = 0; k < 4; k++) {
      const int u = (int)image.x + k % 2, v = (int)image.y + k / 2, p = v * camera->width + u;
      if (!drawing->sums && (view->depth[p] == 0 || image.z <= view->depth[p])) {
        view->depth[p] = (float)image.z;
        view->label[p] = (int16_t)label;
      } else if (drawing->sums && image.z < view->depth[p] * (1 + kOneSurface / camera->fx)) {
        const double weight = (1 - fabs(image.x - u)) * (1 - fabs(image.y - v));
        drawing->sums[p] += weight * image.z;
        drawing->weights[p] += weight;
      }
    }
  }
}

View cloud_view(Arena* arena, const Frames* frames) {
  const Camera camera = aim_camera(arena, frames);
  const int pixels = camera.width * camera.height;
  Drawing drawing = {.view = {.camera = camera,
                              .depth = NEW(arena, float, pixels),
                              .label = NEW(arena, int16_t, pixels),
                              .is_unlabelled = !frames->object_count}};
  for (int p = 0; p < pixels; p++) drawing.view.label[p] = LABEL_BACKGROUND;
  Arena* scratch = arena_child(arena);
  for (int pass = 0; pass < 2; pass++) {
    if (pass) drawing.sums = NEW(scratch, double, pixels);
    if (pass) drawing.weights = NEW(scratch, double, pixels);
    for (int b = LABEL_BACKGROUND; b < frames->object_count; b++)
      draw(&drawing, b < 0 ? &frames->background : &frames->objects[b].cloud, b);
  }
  for (int p = 0; p < pixels; p++)
    if (drawing.weights[p] > 0)
      drawing.view.depth[p] = (float)(drawing.sums[p] / drawing.weights[p]);
  arena_release(scratch);
  return drawing.view;
}
