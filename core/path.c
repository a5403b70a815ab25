#include "core/path.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

const char* path_beside(Arena* arena, const char* origin, const char* path) {
  const char* slash = strrchr(origin, '/');
  int folder_length = slash && path[0] != '/' ? (int)(slash - origin) + 1 : 0;
  char* joined = arena_format(arena, "%.*s%s", folder_length, origin, path);

  // A file written on Windows separates its folders with backslashes.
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

bool path_has_extension(const char* path, const char* extension) {
  const char* dot = strrchr(path, '.');
  return dot && strcasecmp(dot, extension) == 0;
}
