// Reading and writing whole files, and listing and creating folders.
#ifndef ATREST_CORE_FILE_H_
#define ATREST_CORE_FILE_H_

#include "core/error.h"
#include "core/path.h"

typedef struct {
  const char* data;  ///< a whole file is followed by a zero byte
  size_t size;
} Bytes;

bool bytes_start_with(Bytes bytes, const char* prefix);

/// `bytes` without a leading UTF-8 byte order mark.
Bytes bytes_skip_bom(Bytes bytes);

// ---- Reading

bool file_exists(const char* path);
bool is_folder(const char* path);

/// Whether file_read would refuse a file of this size as too large.
bool is_too_large(size_t size);

/// Fails for a file that is empty or too large.
bool check_file_size(size_t size, Error* error);

/// Reads a regular file that is not empty. The error's message does not repeat the path.
bool file_read(Arena* arena, const char* path, Bytes* bytes, Error* error);

/// The names in a folder, sorted bytewise, without "." and "..". Returns false, with no names and
/// with errno set, if the folder cannot be read.
bool folder_list(Arena* arena, const char* folder, Paths* names);

/// The paths of a folder's files that end in one of `extensions`, which ends with NULL. Hidden ones
/// are left out, and numbers sort by value: 2.png before 10.png. None if it cannot be read.
Paths folder_files(Arena* arena, const char* folder, const char* const* extensions);

// ---- Writing

/// Sets an output error that names `path` and the cause in errno, and returns false.
bool file_write_error(const char* path, Error* error);

/// Creates a folder and its parents, as `mkdir -p` does. Those that were missing are appended to
/// `created`, parents first. `arena` and `created` may both be NULL.
bool folder_create(Arena* arena, const char* path, Paths* created, Error* error);

/// Writes a file that must not exist yet. Returns false, with errno set, if that fails.
bool file_create(const char* path, const void* data, size_t size);

/// Writes a file atomically: a reader finds the old content or the new, and a failure leaves the
/// old. It takes no memory from an arena, so it needs no guard.
bool file_replace(const char* path, const void* data, size_t size, Error* error);

#endif  // ATREST_CORE_FILE_H_
