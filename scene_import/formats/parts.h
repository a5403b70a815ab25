// Files that hold several images by name. A path chooses one after a colon: frame.npz:depth.
#ifndef ATREST_SCENE_IMPORT_FORMATS_PARTS_H_
#define ATREST_SCENE_IMPORT_FORMATS_PARTS_H_

#include "scene_import/formats/raster.h"

/// The file that an image's path names. `part` may be NULL; it gets what follows the colon, or
/// NULL.
const char* image_path_split(Arena* arena, const char* path, const char** part);

/// How well a name suits a role: 2 if it is a usual one, 1 if it has such a word, and else 0.
int part_suits(const char* name, ImageRole role);

/// Sets the error of a file in which no part, or not the one that was named, could be chosen.
/// `kind` is what a part is called, and `extension` that of such a file. Returns false.
bool part_refuse(Arena* arena, const ImageQuery* query, const char* kind, const char* extension,
                 Paths names, Error* error);

#endif  // ATREST_SCENE_IMPORT_FORMATS_PARTS_H_
