#include "pipeline/store/folder.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "core/file.h"
#include "pipeline/result.h"
#include "scene_import/manifest/read.h"

typedef struct Place {
  const char *path, *relative;  // each ends in a slash, but the top's `relative` is empty
  struct stat status;
  const struct Place* parent;
} Place;

// A broken scene.json is a scene that fails, not some other JSON.
static bool holds_scene(Arena* arena, const char* path, const char* name) {
  if (path_has_extension(name, ".atrest") || strcasecmp(name, "scene.json") == 0) return true;
  if (!path_has_extension(name, ".json") || strcmp(name, REPORT_FILE) == 0) return false;
  Arena mark = *arena;
  Bytes text;
  bool holds = file_read(arena, path, &text, &(Error){0}) && is_manifest(text.data, text.size);
  arena_rewind(arena, mark);
  return holds;
}

// a/scene.json is "a", and a/other.json is "a/other".
static const char* scene_name(Arena* arena, const Place* place, const char* file) {
  int stem = (int)(strrchr(file, '.') - file), folder = (int)strlen(place->relative);
  if (folder && stem == (int)strlen("scene") && strncasecmp(file, "scene", (size_t)stem) == 0)
    return arena_format(arena, "%.*s", folder - 1, place->relative);
  return arena_format(arena, "%s%.*s", place->relative, stem, file);
}

static bool leads_back(const Place* place) {
  for (const Place* above = place->parent; above; above = above->parent) {
    if (above->status.st_dev == place->status.st_dev &&
        above->status.st_ino == place->status.st_ino)
      return true;
  }
  return false;
}

static bool walk(Arena* arena, const Place* place, FoundScenes* scenes) {
  Paths names;
  if (!folder_list(arena, place->path, &names)) return false;
  for (int i = 0; i < names.count; i++) {
    const char* name = names.items[i];
    if (name[0] == '.') continue;
    const char* path = arena_format(arena, "%s%s", place->path, name);
    Place inner = {.parent = place};
    if (stat(path, &inner.status) == 0 && S_ISDIR(inner.status.st_mode)) {
      inner.path = arena_format(arena, "%s/", path);
      inner.relative = arena_format(arena, "%s%s/", place->relative, name);
      if (leads_back(&inner) || walk(arena, &inner, scenes)) continue;
      PUSH(arena, *scenes,
           (FoundScene){arena_format(arena, "%s/scene.json", path),
                        scene_name(arena, &inner, "scene.json")});
    } else if (holds_scene(arena, path, name)) {
      PUSH(arena, *scenes, (FoundScene){path, scene_name(arena, place, name)});
    }
  }
  return true;
}

static int compare_names(const void* a, const void* b) {
  return strcasecmp(a, b);  // some file systems do not tell the cases apart
}

// Of scenes with one name, the second becomes "name-2".
static void part_names(Arena* arena, FoundScenes scenes) {
  void* taken = NULL;
  for (int i = 0; i < scenes.count; i++) {
    FoundScene* scene = &scenes.items[i];
    const char* plain = scene->name;
    for (int n = 2; tfind(scene->name, &taken, compare_names); n++)
      scene->name = arena_format(arena, "%s-%d", plain, n);
    if (!tsearch(scene->name, &taken, compare_names)) out_of_memory();
  }
  for (int i = 0; i < scenes.count; i++) tdelete(scenes.items[i].name, &taken, compare_names);
}

bool folder_find_scenes(Arena* arena, const char* folder, FoundScenes* scenes) {
  *scenes = (FoundScenes){0};
  Place top = {.relative = ""};
  if (stat(folder, &top.status) != 0) return false;
  top.path = arena_format(arena, "%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/");
  if (!walk(arena, &top, scenes)) return false;
  part_names(arena, *scenes);
  return true;
}
