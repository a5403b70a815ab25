// Model → URDF files, a list of their poses, and a loader for PyBullet.
#ifndef ATREST_MJCF_EXPORT_URDF_H_
#define ATREST_MJCF_EXPORT_URDF_H_

#include "mjcf_export/assets.h"

/// Each holds a URDF file for each object, and one for the scenery. Those of the first allow for
/// Bullet's collision margin (bullet_shapes.h), and those of the second have the true shapes.
#define URDF_FOLDER "urdf"
#define EXACT_URDF_FOLDER "urdf_exact"
#define POSES_FILE "poses.json"
#define LOADER_FILE "load_pybullet.py"

/// All files, with those in ASSET_FOLDER. None names a later one. Soft contacts are
/// Bullet's springs (compliance.h).
Assets urdf_files(Arena* arena, const Model* model, bool is_soft);

#endif  // ATREST_MJCF_EXPORT_URDF_H_
