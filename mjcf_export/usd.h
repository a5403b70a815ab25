// Model → one USD stage with UsdPhysics, as text.
#ifndef ATREST_MJCF_EXPORT_USD_H_
#define ATREST_MJCF_EXPORT_USD_H_

#include "mjcf_export/assets.h"

#define STAGE_FILE "scene.usda"

/// The textures, in ASSET_FOLDER, and then STAGE_FILE. Feet are left out. Soft contacts are PhysX's
/// compliant ones.
Assets usd_files(Arena* arena, const Model* model, bool is_soft);

#endif  // ATREST_MJCF_EXPORT_USD_H_
