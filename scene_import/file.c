#include "scene_import/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

// Far above any image or mesh of a table top, and within the 32-bit lengths that Assimp takes.
enum { MAX_FILE_MEGABYTES = 1024 };

static bool fail_to_open(int code, Error* error) {
  if (code == ENOENT) return FAIL(error, ERROR_INPUT, "no such file; check the path");
  char cause[128] = "unknown cause";
  (void)strerror_r(code, cause, sizeof cause);
  return FAIL(error, ERROR_INPUT, "cannot be read (%s); check the path and its permissions", cause);
}

bool file_read(Arena* arena, const char* path, Bytes* bytes, Error* error) {
  struct stat status;
  if (stat(path, &status) != 0) return fail_to_open(errno, error);
  if (!S_ISREG(status.st_mode)) {
    return FAIL(error, ERROR_INPUT, "is %s; name a file",
                S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device");
  }
  size_t size = (size_t)status.st_size;
  if (size == 0) return FAIL(error, ERROR_INPUT, "the file is empty; copy or save it again");
  if (size >> 20 >= MAX_FILE_MEGABYTES) {
    return FAIL(error, ERROR_INPUT, "the file is larger than %d MB; save a smaller one",
                MAX_FILE_MEGABYTES);
  }
  char* data = NEW(arena, char, size + 1);
  FILE* file = fopen(path, "rb");
  if (!file) return fail_to_open(errno, error);
  bool whole = fread(data, 1, size, file) == size;
  (void)fclose(file);
  if (!whole) return FAIL(error, ERROR_INPUT, "cannot be read to its end; copy or save it again");
  *bytes = (Bytes){data, size};
  return true;
}

const char* path_beside(Arena* arena, const char* origin, const char* path) {
  const char* slash = strrchr(origin, '/');
  int folder_length = slash && path[0] != '/' ? (int)(slash - origin) + 1 : 0;
  char* joined = arena_format(arena, "%.*s%s", folder_length, origin, path);

  // A manifest written on Windows parts its folders with backslashes.
  struct stat status;
  if (strchr(path, '\\') && stat(joined, &status) != 0) {
    for (char* c = joined + folder_length; *c; c++) {
      if (*c == '\\') *c = '/';
    }
  }
  return joined;
}

bool path_has_extension(const char* path, const char* extension) {
  const char* dot = strrchr(path, '.');
  return dot && strcasecmp(dot, extension) == 0;
}

bool bytes_start_with(Bytes bytes, const char* prefix) {
  return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

Bytes bytes_skip_bom(Bytes bytes) {
  return bytes_start_with(bytes, "\xef\xbb\xbf") ? (Bytes){bytes.data + 3, bytes.size - 3} : bytes;
}
