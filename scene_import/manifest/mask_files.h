// The masks that are named without a manifest.
#ifndef ATREST_SCENE_IMPORT_MANIFEST_MASK_FILES_H_
#define ATREST_SCENE_IMPORT_MANIFEST_MASK_FILES_H_

#include "scene_import/manifest/manifest.h"

/// Gives them to the manifest's one view, whose objects are then found in them. They are one label
/// image, one file or folder of silhouettes, any number of silhouettes, or none.
void manifest_add_masks(Manifest* manifest, const char* const* masks, int count);

#endif  // ATREST_SCENE_IMPORT_MANIFEST_MASK_FILES_H_
