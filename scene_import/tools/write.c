// A manifest to its file, with a line per field so that people can edit it.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scene_import/manifest/survey.h"
#include "scene_import/tools/tools.h"

// Nanometres in a pose, without the noise of the last bits.
enum { DIGITS = 10 };

// The resolved folder of a file, with a slash at its end; NULL if it does not exist.
static const char* folder_of(Arena* arena, const char* path) {
  const char* folder = path_canonical(arena, path_beside(arena, path, "."));
  return folder && folder[1] ? arena_format(arena, "%s/", folder) : folder;
}

// The file's own name is kept even if it is a link, as its extension tells its format.
static const char* relative_path(Arena* arena, const char* from, const char* path) {
  const char *to = folder_of(arena, path), *slash = strrchr(path, '/');
  if (!to) return path;
  size_t shared = 0;
  for (size_t i = 0; from[i] && from[i] == to[i]; i++) {
    if (from[i] == '/') shared = i + 1;
  }
  const char* relative = arena_format(arena, "%s%s", to + shared, slash ? slash + 1 : path);
  for (const char* c = strchr(from + shared, '/'); c; c = strchr(c + 1, '/')) {
    relative = arena_format(arena, "../%s", relative);
  }
  return relative;
}

static void make_relative(Arena* arena, const char* folder, const char* key, json_t* value) {
  if (strcmp(key, "name") == 0) return;
  for (size_t i = 0; i < (json_is_array(value) ? json_array_size(value) : 1); i++) {
    json_t* path = json_is_array(value) ? json_array_get(value, i) : value;
    if (!json_is_string(path)) continue;
    const char* relative = relative_path(arena, folder, json_string_value(path));
    if (json_string_set_nocheck(path, relative) != 0) out_of_memory();
  }
}

static bool print_entry(Arena* arena, FILE* file, const char* folder, json_t* entry) {
  const char *key = NULL, *before = "    {";
  json_t* value = NULL;
  json_object_foreach(entry, key, value) {
    if (json_is_null(value)) continue;
    make_relative(arena, folder, key, value);
    (void)fprintf(file, "%s\"%s\": ", before, key);
    if (json_dumpf(value, file, JSON_ENCODE_ANY | JSON_REAL_PRECISION(DIGITS)) != 0) return false;
    before = ",\n     ";
  }
  return fputs("}", file) >= 0;
}

static bool print_manifest(Arena* arena, FILE* file, const char* folder, json_t* manifest) {
  static const char* const kLists[] = {"views", "objects"};
  (void)fputs("{\n  \"atrest\": 1", file);
  for (int k = 0; k < 2; k++) {
    const json_t* list = json_object_get(manifest, kLists[k]);
    (void)fprintf(file, ",\n  \"%s\": [", kLists[k]);
    for (size_t i = 0; i < json_array_size(list); i++) {
      (void)fputs(i ? ",\n" : "\n", file);
      if (!print_entry(arena, file, folder, json_array_get(list, i))) return false;
    }
    (void)fputs("\n  ]", file);
  }
  return fputs("\n}\n", file) >= 0 && !ferror(file);
}

// A slip such as "-o scene_gt.json" must not cost the user a file.
static bool check_target(Arena* arena, const char* path, Error* error) {
  struct stat status;
  Bytes bytes;
  if (lstat(path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0)) return true;
  if (file_read(arena, path, &bytes, error) && is_manifest(bytes.data, bytes.size)) return true;
  return FAIL(error, ERROR_OUTPUT, "%s exists and is no manifest; name another file", path);
}

static void make_folders(Arena* arena, const char* path) {
  for (const char* slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    (void)mkdir(arena_format(arena, "%.*s", (int)(slash - path), path), 0777);
  }
}

typedef struct {
  const char* path;
  FILE* file;
} Draft;

static void discard(void* object) {
  const Draft* draft = object;
  if (draft->file) (void)fclose(draft->file);
  (void)unlink(draft->path);
}

static bool fail_to_write(const char* path, int code, Error* error) {
  char cause[128] = "a path in it is not UTF-8";
  if (code) (void)strerror_r(code, cause, sizeof cause);
  return FAIL(error, ERROR_OUTPUT, "%s cannot be written (%s); check the paths", path, cause);
}

bool manifest_write(Arena* arena, json_t* manifest, const char* path, Error* error) {
  if (!check_target(arena, path, error)) return false;
  make_folders(arena, path);
  const char* folder = folder_of(arena, path);
  if (!folder) return fail_to_write(path, errno, error);
  Draft* draft = NEW(arena, Draft, 1);
  // The address tells threads apart.
  draft->path = arena_format(arena, "%s.atrest-%ld-%p", folder, (long)getpid(), (void*)draft);
  arena_defer(arena, discard, draft);
  draft->file = fopen(draft->path, "wx");
  if (!draft->file) return fail_to_write(path, errno, error);
  if (!print_manifest(arena, draft->file, folder, manifest)) {
    return fail_to_write(path, ferror(draft->file) ? EIO : 0, error);
  }
  bool is_closed = fclose(draft->file) == 0;
  draft->file = NULL;
  return (is_closed && rename(draft->path, path) == 0) || fail_to_write(path, errno, error);
}
