// A depth camera's cloud has u = fx·x/z + cx and v = fy·y/z + cy: two straight lines to fit.
#include "scene_import/formats/cloud_file.h"

// Root mean square, in pixels. Rounding in a text file stays far below; a lens or a scanner above.
static const double kMostResidual = 0.5;
// In pixels, as in a manifest.
static const double kLeastFocalLength = 10;

// Sums for the line pixel = focal·slope + centre.
typedef struct {
  double count, s, p, ss, sp, pp;
} Line;

static void line_add(Line* line, double slope, double pixel) {
  line->count++;
  line->s += slope;
  line->p += pixel;
  line->ss += slope * slope;
  line->sp += slope * pixel;
  line->pp += pixel * pixel;
}

static bool line_solve(Line line, double* focal, double* centre) {
  double ss = line.ss - line.s * line.s / line.count, sp = line.sp - line.s * line.p / line.count;
  double pp = line.pp - line.p * line.p / line.count;
  *focal = sp / ss;
  *centre = (line.p - *focal * line.s) / line.count;
  return isfinite(*focal) && *focal >= kLeastFocalLength &&
         pp - *focal * sp <= square(kMostResidual) * line.count;
}

static bool fit_at(const CloudFile* cloud, Affine pose, Camera* camera) {
  Affine to_camera = affine_inverse(pose);
  Line across = {0}, down = {0};
  const Vec3* point = cloud->points;
  for (int v = 0; v < cloud->height; v++) {
    for (int u = 0; u < cloud->width; u++, point++) {
      if (isnan(point->x)) continue;
      Vec3 p = transform(to_camera, *point);
      if (p.z <= 0) return false;
      line_add(&across, p.x / p.z, u);
      line_add(&down, p.y / p.z, v);
    }
  }
  *camera = (Camera){.width = cloud->width, .height = cloud->height, .pose = pose};
  return line_solve(across, &camera->fx, &camera->cx) && line_solve(down, &camera->fy, &camera->cy);
}

// PCL leaves the points in the sensor's frame, whatever its viewpoint says; other writers do not.
bool cloud_camera(const CloudFile* cloud, Camera* camera) {
  return cloud->height > 1 &&
         (fit_at(cloud, cloud->sensor, camera) || fit_at(cloud, affine_identity(), camera));
}
