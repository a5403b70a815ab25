#include "geometry/lens.h"

// In normalised coordinates: the step in which the reach is sought, that of a finite difference,
// and the miss at which a ray counts as found, which is a thousandth of a pixel or less.
static const double kReachStep = 0.005, kDifference = 1e-6, kFound = 1e-7;
enum { MOST_ITERATIONS = 40 };

static Vec3 distort_fisheye(const double* k, Vec3 ray) {
  const double radius = hypot(ray.x, ray.y), angle = atan(radius), a2 = angle * angle;
  if (radius == 0) return ray;
  const double factor = angle * (1 + a2 * (k[0] + a2 * (k[1] + a2 * (k[2] + a2 * k[3])))) / radius;
  return vec3(factor * ray.x, factor * ray.y, 1);
}

static Vec3 distort(const Lens* lens, Vec3 ray) {
  const double* c = lens->coefficients;
  if (lens->model == LENS_PINHOLE) return ray;
  if (lens->model == LENS_FISHEYE) return distort_fisheye(c, ray);
  const double r2 = square(ray.x) + square(ray.y), p1 = c[2], p2 = c[3];
  const double radial =
      (1 + r2 * (c[0] + r2 * (c[1] + r2 * c[4]))) / (1 + r2 * (c[5] + r2 * (c[6] + r2 * c[7])));
  const Vec3 t = lens->model == LENS_MODIFIED ? scale(ray, radial) : ray;
  return vec3(
      radial * ray.x + 2 * p1 * t.x * t.y + p2 * (r2 + 2 * t.x * t.x) + r2 * (c[8] + r2 * c[9]),
      radial * ray.y + 2 * p2 * t.x * t.y + p1 * (r2 + 2 * t.y * t.y) + r2 * (c[10] + r2 * c[11]),
      1);
}

double lens_reach(const Lens* lens, double most) {
  double before = 0;
  for (int step = 1; step * kReachStep < most; step++) {
    // The tangential and prism terms are the same for opposite rays, and cancel.
    const double radius = step * kReachStep;
    const double width = distort(lens, vec3(radius, 0, 1)).x - distort(lens, vec3(-radius, 0, 1)).x;
    if (!(width > before)) return radius - kReachStep;
    before = width;
  }
  return most;
}

static bool is_within_reach(const RawCamera* raw, Vec3 ray) {
  return square(ray.x) + square(ray.y) <= square(raw->reach);
}

bool raw_camera_project(const RawCamera* raw, Vec3 ray, Vec3* pixel) {
  const Camera* camera = &raw->camera;
  const Vec3 bent = distort(&raw->lens, ray);
  *pixel = vec3(camera->fx * bent.x + camera->cx, camera->fy * bent.y + camera->cy, 1);
  return is_within_reach(raw, ray);
}

// Solves distort(ray) = target by Newton's method, from the axis. A step that would leave the reach
// is halved, so the root beyond the fold is never found.
bool raw_camera_ray(const RawCamera* raw, double u, double v, Vec3* ray) {
  const Vec3 target = camera_ray(&raw->camera, u, v);
  Vec3 step = vec3(target.x, target.y, 0);
  *ray = vec3(0, 0, 1);
  for (int i = 0; i < MOST_ITERATIONS; i++) {
    if (!is_within_reach(raw, add(*ray, step))) {
      step = scale(step, 0.5);
      continue;
    }
    *ray = add(*ray, step);
    const Vec3 at = distort(&raw->lens, *ray), miss = sub(target, at);
    if (norm2(miss) < square(kFound)) return true;
    const Vec3 dx = sub(distort(&raw->lens, add(*ray, vec3(kDifference, 0, 0))), at),
               dy = sub(distort(&raw->lens, add(*ray, vec3(0, kDifference, 0))), at);
    step = scale(vec3(cross(miss, dy).z, cross(dx, miss).z, 0), kDifference / cross(dx, dy).z);
  }
  return false;
}
