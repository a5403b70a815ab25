// An observed point misses the best model for three independent reasons: the sensor's depth is
// noisy, a pixel has a width, and a few convex hulls are coarser than the object. The noise is the
// root of the sum of their squares.
#include "perception/noise.h"

#include "core/statistics.h"

enum { POINT_SAMPLES = 200, PIXEL_SAMPLES = 50000 };
// Depth is compared this many pixels apart, since sensors smooth it over nearer ones.
enum { SPAN = 4 };
// The share of the depth's scatter that is left once the solver has smoothed the points.
static const double kScatterLeft = 0.5;
// Hulls follow an object to about this share of its radius.
static const double kCoarseness = 0.01;
// A pixel counts as no wider than this share of the radius, or than the scatter if that is more. In
// a coarse image the depths are still exact, and with wider tolerances a can would pass for a box.
static const double kWidestPixel = 0.035;
// The largest values of each kind are left out: they are a mask's errors, or an object's edges.
static const double kInliers = 0.9;

typedef LIST(double) Values;

static double inlier_rms(Values values) {
  return sqrt(trimmed_mean(values.items, values.count, kInliers, 2));
}

// The distance from the middle of a cloud within which its inliers lie.
static double cloud_radius(const Cloud* cloud) {
  const int count = imin(cloud->count, POINT_SAMPLES);
  double values[POINT_SAMPLES];
  Vec3 points[POINT_SAMPLES], middle = {0};
  for (int i = 0; i < count; i++)
    points[i] = cloud->points[(size_t)i * (size_t)cloud->count / (size_t)count];
  for (int axis = 0; axis < 3; axis++) {
    for (int i = 0; i < count; i++) values[i] = component(points[i], axis);
    const double low = quantile(values, count, 1 - kInliers),
                 high = quantile(values, count, kInliers);
    middle = add_scaled(middle, unit_axis(axis), (low + high) / 2);
  }
  for (int i = 0; i < count; i++) values[i] = distance(points[i], middle);
  return quantile(values, count, kInliers);
}

// On a smooth surface, the second difference of the depth is √6 times the sensor's scatter.
static void sample_view(Arena* scratch, const View* view, Values* scatter, Values* widths) {
  const int width = view->camera.width, pixels = width * view->camera.height;
  for (int p = 0; p < pixels; p += 1 + 2 * (pixels / PIXEL_SAMPLES / 2)) {
    if (view->label[p] < 0 || view->depth[p] <= 0) continue;
    PUSH(scratch, *widths, view->depth[p] / view->camera.fx);
    if (p % width < SPAN || p % width >= width - SPAN) continue;
    const double left = view->depth[p - SPAN], right = view->depth[p + SPAN];
    if (view->label[p - SPAN] == view->label[p] && view->label[p + SPAN] == view->label[p] &&
        left > 0 && right > 0)
      PUSH(scratch, *scatter, fabs(left + right - 2.0 * view->depth[p]) / sqrt(6));
  }
}

void noise_measure(Arena* scratch, Observation* observation) {
  Values radii = {0}, scatter = {0}, widths = {0};
  for (int b = 0; b < observation->object_count; b++) {
    const Cloud* cloud = &observation->objects[b].cloud;
    // Without masks, many of the objects may be small scraps, so the larger ones count for more.
    const int votes =
        observation->has_found_objects ? (int)ceil(sqrt(cloud->count) / 10) : cloud->count > 0;
    const double radius = votes ? cloud_radius(cloud) : 0;
    for (int k = 0; k < votes; k++) PUSH(scratch, radii, radius);
  }
  const View* views = observation->view_count ? observation->views : &observation->cloud_view;
  for (int v = 0; v < imax(1, observation->view_count); v++)
    sample_view(scratch, &views[v], &scatter, &widths);
  const double pixel = inlier_rms(widths), sigma = inlier_rms(scatter);
  const double radius = greater(pixel, radii.count ? quantile(radii.items, radii.count, 0.5) : 0);
  const double sampling = lesser(pixel, greater(sigma, kWidestPixel * radius));
  observation->radius = radius;
  observation->noise = norm(vec3(kScatterLeft * sigma, sampling, kCoarseness * radius));
}
