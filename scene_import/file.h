// Whole files in memory, so that every decoder sees the same bytes and knows where they end.
#ifndef ATREST_SCENE_IMPORT_FILE_H_
#define ATREST_SCENE_IMPORT_FILE_H_

#include <stddef.h>

#include "core/arena.h"
#include "core/error.h"

typedef struct {
  const char* data;  ///< a whole file is followed by a zero byte
  size_t size;
} Bytes;

bool is_too_large(size_t size);

/// Fails for a file that is empty or too large.
bool check_file_size(size_t size, Error* error);

/// Reads a regular file that is not empty. The error's message does not repeat the path.
bool file_read(Arena* arena, const char* path, Bytes* bytes, Error* error);

/// `path` as seen from the folder that holds the file `origin`.
const char* path_beside(Arena* arena, const char* origin, const char* path);

/// Absolute, and without links, "." and "..". NULL if nothing is there.
const char* path_canonical(Arena* arena, const char* path);

/// What follows the last slash or backslash.
const char* path_name(const char* path);

/// The name without its extension.
const char* path_stem(Arena* arena, const char* path);

bool file_exists(const char* path);
bool is_folder(const char* path);

typedef LIST(const char*) Paths;

/// The paths of a folder's files that end in one of `extensions`, which ends with NULL. Hidden ones
/// are left out, and numbers sort by value: 2.png before 10.png. None if it cannot be read.
Paths folder_files(Arena* arena, const char* folder, const char* const* extensions);

/// Whether `path` ends in `extension`, in any letter case.
bool path_has_extension(const char* path, const char* extension);

bool bytes_start_with(Bytes bytes, const char* prefix);

/// `bytes` without a leading UTF-8 byte order mark.
Bytes bytes_skip_bom(Bytes bytes);

#endif  // ATREST_SCENE_IMPORT_FILE_H_
