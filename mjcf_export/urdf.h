// Model → URDF files, a list of their poses, and a loader for PyBullet.
#ifndef ATREST_MJCF_EXPORT_URDF_H_
#define ATREST_MJCF_EXPORT_URDF_H_

#include "mjcf_export/assets.h"

/// The folder that holds the URDF file of each object, and that of the scenery.
#define URDF_FOLDER "urdf"
#define POSES_FILE "poses.json"
#define LOADER_FILE "load_pybullet.py"

/// All files, with those in ASSET_FOLDER. None names a later one. Feet are left out.
Assets urdf_files(Arena* arena, const Model* model, bool is_soft);

#endif  // ATREST_MJCF_EXPORT_URDF_H_
