#include "scene_import/cameras/flatness.h"

#include "core/random.h"

// Pixels are sampled on a grid of this many a side, and so many planes are tried.
enum { GRID = 48, TRIALS = 100 };
// A pixel belongs to a plane if it lies within this share of its depth of it, which is more than a
// wrong lens bends most of a table. The plane must hold the second share of the grid.
static const double kOnPlane = 0.015, kLeastShare = 0.2;

// The same pixels as points, under one of the two cameras.
typedef struct {
  Vec3* points;
  int count;
} Points;

// Along the ray, so that it does not depend on the focal length.
static double depth_error(Plane plane, Vec3 point) {
  return fabs(height_above(plane, point) * point.z / dot(plane.normal, point));
}

static bool is_on(Plane plane, Vec3 point) {
  return depth_error(plane, point) < kOnPlane * point.z;
}

// By RANSAC, under either camera in turn. Returns the index of the camera.
static int largest_plane(const Points both[2], Plane* best) {
  Random random = {0};
  int most = -1, camera = 0;
  for (int trial = 0; trial < 2 * TRIALS; trial++) {
    const Points* set = &both[trial % 2];
    Vec3 p[3];
    for (int i = 0; i < 3; i++) p[i] = set->points[random_below(&random, set->count)];
    const Plane plane = plane_through(p[0], normalize(cross(sub(p[1], p[0]), sub(p[2], p[0]))));
    int count = 0;
    for (int i = 0; i < set->count; i++) count += is_on(plane, set->points[i]);
    if (count <= most) continue;
    most = count;
    camera = trial % 2;
    *best = plane;
  }
  return camera;
}

static double mean_error(Points set) {
  const Affine frame = principal_frame(set.points, set.count);
  const Plane plane = plane_through(frame.offset, frame.linear.z);
  double sum = 0;
  for (int i = 0; i < set.count; i++) sum += depth_error(plane, set.points[i]);
  return sum / set.count;
}

Bend flatness_compare(Arena* scratch, const RawCamera* raw, const float* depth) {
  const Camera* camera = &raw->camera;
  Points both[2] = {{NEW(scratch, Vec3, GRID * GRID), 0}, {NEW(scratch, Vec3, GRID * GRID), 0}};
  for (int i = 0; i < GRID * GRID; i++) {
    const int column = i % GRID, row = i / GRID;
    const int u = (int)((column + 0.5) * camera->width / GRID),
              v = (int)((row + 0.5) * camera->height / GRID);
    const double z = depth[(size_t)v * (size_t)camera->width + (size_t)u];
    Vec3 ray;
    if (z == 0 || !raw_camera_ray(raw, u, v, &ray)) continue;
    both[0].points[both[0].count++] = scale(ray, z);
    both[1].points[both[1].count++] = scale(camera_ray(camera, u, v), z);
  }
  if (both[0].count < kLeastShare * GRID * GRID) return (Bend){0};
  Plane plane = {0};
  const Vec3* chosen = both[largest_plane(both, &plane)].points;
  int kept = 0;
  for (int i = 0; i < both[0].count; i++) {
    if (!is_on(plane, chosen[i])) continue;
    for (int c = 0; c < 2; c++) both[c].points[kept] = both[c].points[i];
    kept++;
  }
  if (kept < kLeastShare * GRID * GRID) return (Bend){0};
  return (Bend){mean_error((Points){both[0].points, kept}),
                mean_error((Points){both[1].points, kept})};
}
