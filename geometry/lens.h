// Lens distortion: where a real lens puts the point that a pinhole camera would see. Both are in
// normalised coordinates, ((u - cx) / fx, (v - cy) / fy).
#ifndef ATREST_GEOMETRY_LENS_H_
#define ATREST_GEOMETRY_LENS_H_

#include "geometry/camera.h"

typedef enum {
  LENS_PINHOLE,
  LENS_BROWN_CONRADY,  ///< OpenCV's: k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4
  LENS_MODIFIED,       ///< RealSense's: the same, but p1 and p2 act after the radial terms
  LENS_FISHEYE,        ///< Kannala and Brandt's equidistant model: k1, k2, k3, k4
} LensModel;

enum { LENS_COEFFICIENTS = 12 };

/// `{0}` is a pinhole.
typedef struct {
  LensModel model;
  double coefficients[LENS_COEFFICIENTS];
} Lens;

/// A camera whose images are distorted.
typedef struct {
  Camera camera;
  Lens lens;
  double reach;  ///< from lens_reach
} RawCamera;

/// The distance from the axis, at depth 1, up to which a ray that lies farther out also lands
/// farther out. Beyond it the polynomial folds back, and describes no lens. It is at most `most`.
double lens_reach(const Lens* lens, double most);

/// The pixel (u, v, 1) at which a ray (x, y, 1) lands. False beyond the reach.
bool raw_camera_project(const RawCamera* raw, Vec3 ray, Vec3* pixel);

/// The ray (x, y, 1) that lands at a pixel. False if none within the reach does.
bool raw_camera_ray(const RawCamera* raw, double u, double v, Vec3* ray);

#endif  // ATREST_GEOMETRY_LENS_H_
