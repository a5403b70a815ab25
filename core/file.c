#include "core/file.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Far above any image or mesh that is worth reading, and within the 32-bit lengths of decoders.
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

// Orders runs of digits by their value.
static int compare_numbered(const void* left, const void* right) {
  const char *a = *(const char* const*)left, *b = *(const char* const*)right;
  for (; *a || *b; a++, b++) {
    size_t a_digits = strspn(a, "0123456789"), b_digits = strspn(b, "0123456789");
    if (a_digits && b_digits && a_digits != b_digits) return a_digits < b_digits ? -1 : 1;
    if (*a != *b) return (unsigned char)*a - (unsigned char)*b;
  }
  return 0;
}

static int compare_names(const void* a, const void* b) {
  return strcmp(*(const char* const*)a, *(const char* const*)b);
}

bool folder_list(Arena* arena, const char* folder, Paths* names) {
  *names = (Paths){0};
  Arena* while_open = arena_child(arena);
  DIR* stream = opendir(folder);
  if (!stream) return false;
  arena_defer(while_open, close_folder, stream);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has this stream.
  for (const struct dirent* entry; (entry = readdir(stream));) {
    if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
      PUSH(arena, *names, arena_format(arena, "%s", entry->d_name));
  }
  arena_release(while_open);
  if (names->count) qsort((void*)names->items, (size_t)names->count, sizeof(char*), compare_names);
  return true;
}

Paths folder_files(Arena* arena, const char* folder, const char* const* extensions) {
  Paths names, files = {0};
  if (!folder_list(arena, folder, &names)) return files;
  const char* slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
  for (int i = 0; i < names.count; i++) {
    for (const char* const* extension = extensions; *extension; extension++) {
      if (names.items[i][0] == '.' || !path_has_extension(names.items[i], *extension)) continue;
      PUSH(arena, files, arena_format(arena, "%s%s%s", folder, slash, names.items[i]));
    }
  }
  if (files.count) qsort((void*)files.items, (size_t)files.count, sizeof(char*), compare_numbered);
  return files;
}

bool file_write_error(const char* path, Error* error) {
  char cause[128] = "unknown cause";
  (void)strerror_r(errno, cause, sizeof cause);
  return FAIL(error, ERROR_OUTPUT, "%s: cannot write: %s", path, cause);
}

// A path that is too long for its buffer is too long for the system as well.
static bool fits(int length) {
  if (length >= PATH_MAX) errno = ENAMETOOLONG;
  return length < PATH_MAX;
}

bool folder_create(Arena* arena, const char* path, Paths* created, Error* error) {
  for (int end = 1; path[end - 1]; end++) {
    if (path[end] != '/' && path[end] != '\0') continue;
    char folder[PATH_MAX];
    struct stat status;
    if (!fits(snprintf(folder, sizeof folder, "%.*s", end, path)))
      return file_write_error(path, error);
    if (mkdir(folder, 0777) == 0) {
      if (created) PUSH(arena, *created, arena_format(arena, "%s", folder));
    } else if (errno != EEXIST || stat(folder, &status) != 0) {
      return file_write_error(folder, error);
    } else if (!S_ISDIR(status.st_mode)) {
      return FAIL(error, ERROR_OUTPUT,
                  "%s: is a file, but a folder is needed there; cannot write into it", folder);
    }
  }
  return true;
}

bool file_create(const char* path, const void* data, size_t size) {
  FILE* file = fopen(path, "wbxe");
  if (!file) return false;
  bool written = fwrite(data, 1, size, file) == size;
  int cause = errno;
  if (fclose(file) != 0) return false;
  errno = cause;
  return written;
}

bool file_replace(const char* path, const void* data, size_t size, Error* error) {
  // The draft is in the same folder, since a rename cannot cross file systems. The process id and
  // an address on this thread's stack keep concurrent writers apart.
  char draft[PATH_MAX];
  const char* slash = strrchr(path, '/');
  if (!fits(snprintf(draft, sizeof draft, "%.*s.atrest-%ld-%p", slash ? (int)(slash - path) + 1 : 0,
                     path, (long)getpid(), (void*)&slash)))
    return file_write_error(path, error);
  if (file_create(draft, data, size) && rename(draft, path) == 0) return true;
  file_write_error(path, error);
  (void)unlink(draft);
  return false;
}

bool bytes_start_with(Bytes bytes, const char* prefix) {
  return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

Bytes bytes_skip_bom(Bytes bytes) {
  return bytes_start_with(bytes, "\xef\xbb\xbf") ? (Bytes){bytes.data + 3, bytes.size - 3} : bytes;
}
