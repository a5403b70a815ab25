#include "scene/observation.h"

// A surface is the one that a pixel shows if it lies this many times the noise from its point.
static const double kShownBand = 3;

bool observation_shows(const Observation* observation, int object, Vec3 point, Vec3 normal) {
  const Affine to_world = affine_inverse(observation->world_to_model);
  const Vec3 p = transform(to_world, point), n = mat_apply(to_world.linear, normal);
  for (int i = 0; i < imax(1, observation->view_count); i++) {
    const View* view = observation->view_count ? &observation->views[i] : &observation->cloud_view;
    const Camera* camera = &view->camera;
    const Vec3 image = camera_project(camera, p);
    const double facing = dot(n, normalize(sub(camera->pose.offset, p)));
    if (facing <= 0 || !(image.x > -0.5 && image.x < camera->width - 0.5 && image.y > -0.5 &&
                         image.y < camera->height - 0.5))
      continue;
    const long pixel = lround(image.y) * camera->width + lround(image.x);
    if (view->label[pixel] == object && view->depth[pixel] > 0 &&
        fabs(view->depth[pixel] - image.z) * greater(facing, 0.3) < kShownBand * observation->noise)
      return true;
  }
  return observation->remembered && seen_surface_at(&observation->remembered[object], point, normal,
                                                    kShownBand * observation->noise) >= 0;
}
