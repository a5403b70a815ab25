// Masks that come one by one and may overlap: a folder's files, a stack's layers, or COCO's
// annotations. They are read as they are. Unless objects claim them, perception chooses among them.
#ifndef ATREST_SCENE_IMPORT_PROPOSALS_H_
#define ATREST_SCENE_IMPORT_PROPOSALS_H_

#include "scene_import/view_files.h"

/// Adds the masks in a file to the view's data. They are numbered if it is the view's one mask
/// file.
bool masks_add(Loading* load, int v, ViewFile file, bool is_numbered);

/// The pixels of a silhouette, without a name.
Proposal silhouette_pixels(Arena* arena, const Image* image);

/// Reads each view's list of mask files into its data.
bool proposals_read(Loading* load);

#endif  // ATREST_SCENE_IMPORT_PROPOSALS_H_
