// The pinhole camera: x right, y down, z forward, and pixel centres at whole numbers.
#ifndef ATREST_GEOMETRY_CAMERA_H_
#define ATREST_GEOMETRY_CAMERA_H_

#include "geometry/vec.h"

typedef struct {
  int width, height;
  double fx, fy, cx, cy;
  Affine pose;  ///< rigid; camera to world
} Camera;

/// The point at depth 1 that pixel (u, v) shows, in the camera's frame.
static inline Vec3 camera_ray(const Camera* camera, double u, double v) {
  return vec3((u - camera->cx) / camera->fx, (v - camera->cy) / camera->fy, 1);
}

/// The world point that pixel (u, v) shows at `depth` along the optical axis.
static inline Vec3 camera_unproject(const Camera* camera, double u, double v, double depth) {
  return transform(camera->pose, scale(camera_ray(camera, u, v), depth));
}

/// (u, v, depth) of a world point; u and v mean nothing unless the depth is positive.
static inline Vec3 camera_project(const Camera* camera, Vec3 point) {
  Vec3 p = mat_apply_transposed(camera->pose.linear, sub(point, camera->pose.offset));
  if (p.z <= 0) return vec3(-1, -1, p.z);
  return vec3(camera->fx * p.x / p.z + camera->cx, camera->fy * p.y / p.z + camera->cy, p.z);
}

#endif  // ATREST_GEOMETRY_CAMERA_H_
