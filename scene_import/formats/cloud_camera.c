// In its camera's frame, a depth camera's cloud has u = fx·x/z + cx and v = fy·y/z + cy: two
// straight lines to fit. In any other frame, the camera's pose is first found by resection.
#include "scene_import/formats/cloud_file.h"
#include "scene_import/formats/resample.h"

// Root mean square, in pixels. Rounding in a text file stays far below; a lens or a scanner above.
static const double kMostResidual = 0.5;
// In pixels, as in a manifest.
static const double kLeastFocalLength = 10;
// In widths of the grid. A height map fits a camera that is infinitely far away.
static const double kMostFocalLength = 50;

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

// ---- Resection
//
// With points X about their mean, a camera has u·(q·X + 1) = a·X + s, and likewise for v. This is
// linear in the unknowns. For a given q, the a and s of least squares are a regression on X, and
// eliminating them leaves three equations for q.

// Sums over the points, for the pixel coordinate u along one of the image's axes.
typedef struct {
  double u;
  Vec3 ux, uux;
  Mat3 uxx, uuxx;
} AxisSums;

typedef struct {
  double count;
  Vec3 mean;
  Mat3 inverse_spread;  // of the sum of X·Xᵀ
  AxisSums axes[2];
} Sums;

// Pixels count from the middle of the grid, which keeps the sums small.
static Sums sum_up(const CloudFile* cloud) {
  Sums sums = {0};
  const int count = cloud->width * cloud->height;
  for (int i = 0; i < count; i++) {
    if (isnan(cloud->points[i].x)) continue;
    sums.mean = add(sums.mean, cloud->points[i]);
    sums.count++;
  }
  sums.mean = scale(sums.mean, 1 / sums.count);
  Mat3 spread = {0};
  for (int i = 0; i < count; i++) {
    if (isnan(cloud->points[i].x)) continue;
    const Vec3 x = sub(cloud->points[i], sums.mean);
    const Mat3 xx = outer(x, x);
    const int pixel[] = {i % cloud->width - cloud->width / 2, i / cloud->width - cloud->height / 2};
    spread = mat_add(spread, xx);
    for (int k = 0; k < 2; k++) {
      const AxisSums s = sums.axes[k];
      const double u = pixel[k];
      sums.axes[k] =
          (AxisSums){s.u + u, add_scaled(s.ux, x, u), add_scaled(s.uux, x, u * u),
                     mat_add(s.uxx, mat_scale(xx, u)), mat_add(s.uuxx, mat_scale(xx, u * u))};
    }
  }
  sums.inverse_spread = mat_inverse(spread);
  return sums;
}

static Vec3 solve_axis_of_view(const Sums* sums) {
  Mat3 matrix = {0};
  Vec3 constant = {0};
  for (const AxisSums* s = sums->axes; s < sums->axes + 2; s++) {
    const Mat3 gain = mat_mul(s->uxx, sums->inverse_spread);
    const Mat3 explained =
        mat_add(mat_mul(gain, s->uxx), outer(s->ux, scale(s->ux, 1 / sums->count)));
    matrix = mat_add(matrix, mat_add(s->uuxx, mat_scale(explained, -1)));
    constant =
        add(constant, sub(s->uux, add_scaled(mat_apply(gain, s->ux), s->ux, s->u / sums->count)));
  }
  return neg(mat_apply(mat_inverse(matrix), constant));
}

// The pose whose x runs along the grid's rows. It is not finite for points in one plane.
static Affine resect(const CloudFile* cloud) {
  const Sums sums = sum_up(cloud);
  const Vec3 q = solve_axis_of_view(&sums);
  Vec3 a[2];
  double s[2];
  for (int k = 0; k < 2; k++) {
    const AxisSums* own = &sums.axes[k];
    a[k] = mat_apply(sums.inverse_spread, add(mat_apply(own->uxx, q), own->ux));
    s[k] = (dot(own->ux, q) + own->u) / sums.count;
  }
  const Vec3 centre = mat_apply(mat_inverse(transpose((Mat3){a[0], a[1], q})), vec3(s[0], s[1], 1));
  const Vec3 z = normalize(q), x = normalize(reject(a[0], z));
  return (Affine){{x, cross(z, x), z}, sub(sums.mean, centre)};
}

// The same pose with the file's own origin and axes, which it has in OpenGL's or ROS's convention.
static Affine snapped(Affine pose) {
  const Vec3 z = side_normal(nearest_side(pose.linear.z)),
             x = side_normal(nearest_side(reject(pose.linear.x, z)));
  return (Affine){{x, cross(z, x), z}, {0, 0, 0}};
}

// PCL leaves the points in the sensor's frame, whatever its viewpoint says; other writers do not.
static bool find_camera(const CloudFile* cloud, Camera* camera) {
  if (fit_at(cloud, cloud->sensor, camera) || fit_at(cloud, affine_identity(), camera)) return true;
  const Affine pose = resect(cloud);
  return (fit_at(cloud, snapped(pose), camera) || fit_at(cloud, pose, camera)) &&
         greater(camera->fx, camera->fy) <= kMostFocalLength * imax(cloud->width, cloud->height);
}

static void flip_cloud(CloudFile* cloud) {
  flip_rows(cloud->points, cloud->width, cloud->height, sizeof *cloud->points);
  flip_rows(cloud->labels, cloud->width, cloud->height, sizeof *cloud->labels);
  flip_rows(cloud->rgb, cloud->width, cloud->height, 3);
  cloud->is_flipped = !cloud->is_flipped;
}

bool cloud_camera(CloudFile* cloud, Camera* camera) {
  for (int side = 0; side < 2 && cloud->height > 1; side++) {
    if (find_camera(cloud, camera)) return true;
    flip_cloud(cloud);
  }
  return false;
}
