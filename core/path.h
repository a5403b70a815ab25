// The paths of files.
#ifndef ATREST_CORE_PATH_H_
#define ATREST_CORE_PATH_H_

#include "core/arena.h"

typedef LIST(const char*) Paths;

/// `path` as seen from the folder that holds the file `origin`.
const char* path_beside(Arena* arena, const char* origin, const char* path);

/// Absolute, and without links, "." and "..". NULL if nothing is there.
const char* path_canonical(Arena* arena, const char* path);

/// What follows the last slash or backslash.
const char* path_name(const char* path);

/// The name without its extension.
const char* path_stem(Arena* arena, const char* path);

/// Whether `path` ends in `extension`, in any letter case.
bool path_has_extension(const char* path, const char* extension);

#endif  // ATREST_CORE_PATH_H_
