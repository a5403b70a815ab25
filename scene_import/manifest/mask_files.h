// The objects of a scene without a manifest's file, from the masks that the user names.
#ifndef ATREST_SCENE_IMPORT_MANIFEST_MASK_FILES_H_
#define ATREST_SCENE_IMPORT_MANIFEST_MASK_FILES_H_

#include "scene_import/manifest/manifest.h"

/// Adds them to a manifest that has one view. `masks` is one label image, whose labels become the
/// objects; or a file per object, or one folder of such files, which name the objects. Without
/// masks, the labels are those of the view's cloud.
bool manifest_add_masks(Manifest* manifest, const char* const* masks, int count, Error* error);

#endif  // ATREST_SCENE_IMPORT_MANIFEST_MASK_FILES_H_
