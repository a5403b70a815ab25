// Whole files in memory, so that every decoder sees the same bytes and knows where they end.
#ifndef ATREST_SCENE_IMPORT_FILE_H_
#define ATREST_SCENE_IMPORT_FILE_H_

#include <stddef.h>

#include "core/arena.h"
#include "core/error.h"

typedef struct {
  const char* data;  ///< followed by a zero byte
  size_t size;
} Bytes;

/// Reads a regular file that is not empty. The error's message does not repeat the path.
bool file_read(Arena* arena, const char* path, Bytes* bytes, Error* error);

/// `path` as seen from the folder that holds the file `origin`.
const char* path_beside(Arena* arena, const char* origin, const char* path);

/// Whether `path` ends in `extension`, in any letter case.
bool path_has_extension(const char* path, const char* extension);

bool bytes_start_with(Bytes bytes, const char* prefix);

/// `bytes` without a leading UTF-8 byte order mark.
Bytes bytes_skip_bom(Bytes bytes);

#endif  // ATREST_SCENE_IMPORT_FILE_H_
