#include "scene/observation.h"

// A surface is the one that a pixel shows if it lies this many times the noise from its point.
static const double kShownBand = 3;

bool observation_shows(const Observation* observation, int object, Vec3 point, Vec3 normal) {
  const Affine to_model = observation->world_to_model;
  const Vec3 p = mat_apply_transposed(to_model.linear, sub(point, to_model.offset)),
             n = mat_apply_transposed(to_model.linear, normal);
  for (int i = 0; i < imax(1, observation->view_count); i++) {
    const View* view = observation->view_count ? &observation->views[i] : &observation->cloud_view;
    const Camera* camera = &view->camera;
    const Vec3 toward = sub(camera->pose.offset, p);
    if (dot(n, toward) <= 0) continue;
    const Vec3 image = camera_project(camera, p);
    if (!(image.x > -0.5 && image.x < camera->width - 0.5 && image.y > -0.5 &&
          image.y < camera->height - 0.5))
      continue;
    const int pixel = (int)(image.y + 0.5) * camera->width + (int)(image.x + 0.5);
    if (view->label[pixel] != object || view->depth[pixel] <= 0) continue;
    const double gap = fabs(view->depth[pixel] - image.z), band = kShownBand * observation->noise;
    if (gap < band || gap * greater(dot(n, normalize(toward)), 0.3) < band) return true;
  }
  return observation->remembered && seen_surface_at(&observation->remembered[object], point, normal,
                                                    kShownBand * observation->noise) >= 0;
}
