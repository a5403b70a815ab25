// The checks of the units of depth and of meshes.
#ifndef ATREST_SCENE_IMPORT_CHECKS_UNITS_H_
#define ATREST_SCENE_IMPORT_CHECKS_UNITS_H_

#include "scene_import/checks/sighting.h"

/// Metres per depth value that sensors and datasets use.
static const double kUsualUnits[] = {1e-6, 1e-5,      1e-4, 1.25e-4, 2e-4, 2.5e-4, 5e-4,
                                     1e-3, 1.0 / 256, 0.01, 0.0254,  0.1,  1};
enum { USUAL_UNITS = sizeof kUsualUnits / sizeof *kUsualUnits };

/// How a view's depth compares with the posed meshes along its rays.
typedef struct {
  bool is_aimed;  ///< most posed objects that it shows lie on the rays to their points
  double factor;  ///< they all lie so many times as far as their points; 1 if they do not
} Ranging;

Ranging range_poses(const Loading* load, int view);

/// Names the unit at which the depth meets the poses.
bool depth_unit_check_poses(const Loading* load, int view, Ranging ranging);

/// Names a unit if the depth puts the objects where no camera would see them.
bool depth_unit_check_range(const Loading* load, int view);

/// Names the unit of a mesh that is far too large or too small for its points.
bool mesh_unit_check(const Loading* load, int object, const Sighting* sighting);

#endif  // ATREST_SCENE_IMPORT_CHECKS_UNITS_H_
