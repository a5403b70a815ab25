#include "scene_import/manifest/write.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/text.h"
#include "scene_import/manifest/read.h"

// Enough for nanometres in a pose, without the rounding noise of the last bits.
enum { PRECISION = 10 };

// The resolved folder of a file, with a slash at its end; NULL if it does not exist.
static const char* folder_of(Arena* arena, const char* path) {
  const char* folder = path_canonical(arena, path_beside(arena, path, "."));
  return folder && folder[1] ? arena_format(arena, "%s/", folder) : folder;
}

// The way from the folder `from` to `path`. The file's own name is kept even if it is a link,
// because its extension tells its format.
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

typedef struct {
  Text text;
  const char* folder;      // of the file
  const char* unwritable;  // a path that JSON cannot hold
} Writer;

static json_t* path_value(Writer* writer, const char* path) {
  if (!path) return json_null();
  json_t* value = json_string(relative_path(writer->text.arena, writer->folder, path));
  if (!value) writer->unwritable = path;
  return value ? value : json_null();
}

// One path stands alone, and several make a list.
static json_t* paths_value(Writer* writer, const char* const* paths, int count) {
  if (count <= 1) return path_value(writer, count ? paths[0] : NULL);
  json_t* list = json_array();
  for (int i = 0; i < count; i++) list = array_append(list, path_value(writer, paths[i]));
  return list;
}

static json_t* matrix_value(const double* matrix) {
  return matrix ? value_rows(matrix, 4, 4) : json_null();
}

// Adds a view or an object to its list. Members that are null are left out.
static void add_entry(Writer* writer, int index, json_t* entry) {
  Arena* arena = writer->text.arena;
  const char *key = NULL, *before = index ? ",\n    {" : "\n    {";
  json_t* value = NULL;
  json_owned(arena, entry);
  json_object_foreach(entry, key, value) {
    if (json_is_null(value)) continue;
    char* dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(PRECISION));
    if (!dumped) out_of_memory();
    arena_defer(arena, free, dumped);
    text_format(&writer->text, "%s\"%s\": %s", before, key, dumped);
    before = ",\n     ";
  }
  text_add(&writer->text, "}");
}

static json_t* view_value(Writer* writer, const ViewSource* view) {
  const Intrinsics* k = &view->intrinsics;
  return OBJECT(
      {"depth", path_value(writer, view->depth.path)},
      {"depth_unit", value_number(*view->depth_unit)},
      {"color", path_value(writer, view->color.path)},
      {"intrinsics",
       k->path ? path_value(writer, k->path)
               : json_pack("{sf sf sf sf}", "fx", k->fx, "fy", k->fy, "cx", k->cx, "cy", k->cy)},
      {"camera", value_text(view->camera)}, {"images", value_text(view->images)},
      {"camera_to_world", matrix_value(view->camera_to_world)},
      {"ignore_mask", paths_value(writer, view->ignore_masks.items, view->ignore_masks.count)});
}

static json_t* object_value(Writer* writer, const ObjectSource* object, int view_count) {
  return OBJECT({"name", value_text(object->name)},
                {"mask", paths_value(writer, object->masks, view_count)},
                {"mesh", path_value(writer, object->mesh)},
                {"mesh_unit", value_number(value_or(object->mesh_unit, NAN))},
                {"shape", value_text(object->is_exact ? "fixed" : NULL)},
                {"pose", matrix_value(object->pose)});
}

// A slip such as "-o scene_gt.json" must not overwrite the user's file.
static bool check_target(Arena* arena, const char* path, Error* error) {
  struct stat status;
  Bytes bytes;
  if (lstat(path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0)) return true;
  if (file_read(arena, path, &bytes, error) && is_manifest(bytes.data, bytes.size)) return true;
  return FAIL(error, ERROR_OUTPUT, "%s exists and is no manifest; name another file", path);
}

bool manifest_write(const Manifest* manifest, const char* path, Error* error) {
  Arena* arena = manifest->arena;
  if (!check_target(arena, path, error) ||
      !folder_create(NULL, path_beside(arena, path, "."), NULL, error))
    return false;
  Writer writer = {{.arena = arena}, .folder = folder_of(arena, path)};
  if (!writer.folder) return file_write_error(path, error);
  text_add(&writer.text, "{\n  \"atrest\": 1,\n  \"views\": [");
  for (int v = 0; v < manifest->views.count; v++)
    add_entry(&writer, v, view_value(&writer, &manifest->views.items[v]));
  text_add(&writer.text, "\n  ],\n  \"objects\": [");
  for (int i = 0; i < manifest->objects.count; i++)
    add_entry(&writer, i,
              object_value(&writer, &manifest->objects.items[i], manifest->views.count));
  text_add(&writer.text, "\n  ]\n}\n");
  if (writer.unwritable) {
    return FAIL(error, ERROR_OUTPUT, "%s: cannot write: the path %s is not UTF-8; rename it", path,
                writer.unwritable);
  }
  return file_replace(path, writer.text.data, writer.text.size, error);
}
