// Where a view shows an object, in a few robust numbers.
#ifndef ATREST_SCENE_IMPORT_CHECKS_SIGHTING_H_
#define ATREST_SCENE_IMPORT_CHECKS_SIGHTING_H_

#include "scene_import/loading.h"

/// Metres at which a depth camera sees things on a table.
static const double kNearest = 0.04, kFarthest = 12;

static inline bool is_in_range(double metres) {
  return metres >= kNearest && metres <= kFarthest;
}

typedef struct {
  int view;
  const Vec3* points;
  int count;    ///< 0 if the view does not show it
  Vec3 center;  ///< the median on each axis
  double span;  ///< the diagonal of the box around all but the outliers
} Sighting;

/// Of the points that `view` saw.
Sighting sight(const Cloud* cloud, int view);

/// In the view that saw most of them.
Sighting best_sighting(const Loading* load, const Cloud* cloud);

/// The median distance of the objects from the camera, or of all that it shows; 0 if there is none.
double typical_range(const Loading* load, int view);

/// The point `i` of `count` that are spread evenly over the sighting.
static inline Vec3 sighted_point(const Sighting* sighting, int i, int count) {
  return sighting->points[(int64_t)i * sighting->count / count];
}

/// The box around an object's mesh at `pose`.
static inline Box posed_box(const ObservedObject* object, Affine pose) {
  return box_around_posed(object->mesh.vertices, object->mesh.vertex_count, pose);
}

/// Whether a mesh in that box is near enough to the points for its pose to count as rough.
bool box_reaches(Box box, const Sighting* sighting);

static inline bool has_poses(const Frames* frames) {
  for (int i = 0; i < frames->object_count; i++)
    if (!frames->objects[i].lacks_pose) return true;
  return false;
}

/// An unorganised cloud has no pixels to check.
static inline bool has_pixels(const View* view) {
  return view->camera.height > 1;
}

#endif  // ATREST_SCENE_IMPORT_CHECKS_SIGHTING_H_
