#include "scene_import/file.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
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

bool is_too_large(size_t size) {
  return size >> 20 >= MAX_FILE_MEGABYTES;
}

bool check_file_size(size_t size, Error* error) {
  if (size == 0) return FAIL(error, ERROR_INPUT, "the file is empty; copy or save it again");
  if (!is_too_large(size)) return true;
  return FAIL(error, ERROR_INPUT, "the file is larger than %d MB; save a smaller one",
              MAX_FILE_MEGABYTES);
}

bool file_read(Arena* arena, const char* path, Bytes* bytes, Error* error) {
  struct stat status;
  if (stat(path, &status) != 0) return fail_to_open(errno, error);
  if (!S_ISREG(status.st_mode)) {
    return FAIL(error, ERROR_INPUT, "is %s; name a file",
                S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device");
  }
  size_t size = (size_t)status.st_size;
  if (!check_file_size(size, error)) return false;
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

const char* path_canonical(Arena* arena, const char* path) {
  char* canonical = realpath(path, NULL);
  if (canonical) arena_defer(arena, free, canonical);
  return canonical;
}

const char* path_name(const char* path) {
  const char* name = path + strlen(path);
  while (name > path && name[-1] != '/' && name[-1] != '\\') name--;
  return name;
}

const char* path_stem(Arena* arena, const char* path) {
  const char *name = path_name(path), *dot = strrchr(name, '.');
  return dot && dot > name ? arena_format(arena, "%.*s", (int)(dot - name), name) : name;
}

bool file_exists(const char* path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool is_folder(const char* path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static void close_folder(void* folder) {
  closedir(folder);
}

static int compare_paths(const void* left, const void* right) {
  const char *a = *(const char* const*)left, *b = *(const char* const*)right;
  for (; *a || *b; a++, b++) {
    size_t a_digits = strspn(a, "0123456789"), b_digits = strspn(b, "0123456789");
    if (a_digits && b_digits && a_digits != b_digits) return a_digits < b_digits ? -1 : 1;
    if (*a != *b) return (unsigned char)*a - (unsigned char)*b;
  }
  return 0;
}

Paths folder_files(Arena* arena, const char* folder, const char* const* extensions) {
  Paths files = {0};
  Arena* scratch = arena_child(arena);
  DIR* open = opendir(folder);
  if (!open) return files;
  arena_defer(scratch, close_folder, open);
  const char* slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has this stream.
  for (const struct dirent* entry; (entry = readdir(open));) {
    for (const char* const* extension = extensions; *extension; extension++) {
      if (entry->d_name[0] == '.' || !path_has_extension(entry->d_name, *extension)) continue;
      PUSH(arena, files, arena_format(arena, "%s%s%s", folder, slash, entry->d_name));
    }
  }
  arena_release(scratch);
  if (files.count)
    qsort((void*)files.items, (size_t)files.count, sizeof *files.items, compare_paths);
  return files;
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
