#include "perception/cloud_view.h"

#include "core/statistics.h"
#include "geometry/kdtree.h"

enum { PROBES = 50, LEAST_SIDE = 16, MOST_SIDE = 1024 };

// The angle at the eye between a point and its fourth neighbour, in the sparsest object.
static double pixel_angle(Arena* arena, const Frames* frames) {
  double widest = 1e-4;
  for (int b = 0; b < frames->object_count; b++) {
    const Cloud* cloud = &frames->objects[b].cloud;
    if (cloud->count < PROBES) continue;
    Arena mark = *arena;
    KdTree tree = kdtree_build(arena, cloud->points, cloud->count);
    double angles[PROBES];
    for (int i = 0; i < PROBES; i++) {
      Neighbor found[5];
      Vec3 p = cloud->points[(size_t)i * (size_t)cloud->count / PROBES];
      kdtree_nearest(&tree, p, INFINITY, 5, found);
      angles[i] = sqrt(found[4].distance2) / greater(distance(p, frames->viewpoint), 1e-3);
    }
    widest = greater(widest, quantile(angles, PROBES, 0.5));
    arena_rewind(arena, mark);
  }
  return widest;
}

// Looks at the objects, and sees half as far again around them.
static Camera aim_camera(Arena* arena, const Frames* frames) {
  Box box = box_empty();
  for (int b = 0; b < frames->object_count; b++) {
    box =
        box_join(box, box_around(frames->objects[b].cloud.points, frames->objects[b].cloud.count));
  }
  const Vec3 ray = sub(box_center(box), frames->viewpoint);
  const double half = lesser(2, 0.75 * box_diagonal(box) / greater(norm(ray), 1e-3)) + 1e-3;
  const int side = (int)clamp(2 * half / pixel_angle(arena, frames), LEAST_SIDE, MOST_SIDE);
  return (Camera){side,
                  side,
                  side / (2 * half),
                  side / (2 * half),
                  side / 2.0,
                  side / 2.0,
                  {frame_around(normalize(ray)), frames->viewpoint}};
}

View cloud_view(Arena* arena, const Frames* frames) {
  const Camera camera = aim_camera(arena, frames);
  const int pixels = camera.width * camera.height;
  View view = {
      .camera = camera, .depth = NEW(arena, float, pixels), .label = NEW(arena, int16_t, pixels)};
  for (int p = 0; p < pixels; p++) view.label[p] = LABEL_BACKGROUND;
  for (int b = LABEL_BACKGROUND; b < frames->object_count; b++) {
    const Cloud* cloud = b < 0 ? &frames->background : &frames->objects[b].cloud;
    // Each point covers the four pixels around it, so that nothing shows through between points.
    for (size_t i = 0; i < 4 * (size_t)cloud->count; i++) {
      Vec3 image = camera_project(&camera, cloud->points[i / 4]);
      if (!(image.x >= 0 && image.y >= 0 && image.x < camera.width - 1 &&
            image.y < camera.height - 1))
        continue;
      int p = ((int)image.y + (int)(i % 4 / 2)) * camera.width + (int)image.x + (int)(i % 2);
      if (view.depth[p] > 0 && view.depth[p] < image.z) continue;
      view.depth[p] = (float)image.z;
      view.label[p] = (int16_t)b;
    }
  }
  return view;
}
