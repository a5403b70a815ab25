#include "scene_import/tools/convert.h"

#include <string.h>

#include "scene_import/formats/json_file.h"
#include "scene_import/loading.h"
#include "scene_import/tools/tools.h"

bool tool_import(Fields manifest, Frames* frames) {
  Loading load =
      loading_start(manifest.arena, manifest.where, *manifest.options, frames, manifest.error);
  load.manifest.guesses_unit = load.manifest.drops_unseen = true;
  bool imported = loading_parse(&load, manifest.json) && loading_finish(&load);
  // The written manifest states the unit that was taken.
  for (int v = 0; imported && v < frames->view_count; v++) {
    json_put(fields_at(manifest, "views", v).json, "depth_unit",
             json_real(load.manifest.views[v].depth_unit));
  }
  arena_release(load.scratch);
  return imported;
}

bool tool_read_json(Fields manifest, const char* path, Fields* file) {
  *file = manifest;
  file->where = path;
  if (json_file_read(NULL, manifest.arena, path, &file->json, manifest.error)) return true;
  error_prefix(manifest.error, "%s: ", path);
  return false;
}

const char* tool_find(Arena* arena, const char* stem, const char* const* endings) {
  for (; *endings; endings++) {
    const char* path = arena_format(arena, "%s%s", stem, *endings);
    if (file_exists(path)) return path;
  }
  return NULL;
}

static void remove_unseen(json_t* objects, const Frames* frames) {
  for (size_t i = 0; i < json_array_size(objects);) {
    const char* name = json_string_value(json_object_get(json_array_get(objects, i), "name"));
    if (i < (size_t)frames->object_count && strcmp(name, frames->objects[i].name) == 0) {
      i++;
    } else {
      json_array_remove(objects, i);
    }
  }
}

static bool check_folders(Fields manifest, const Conversion* conversion, bool takes_several) {
  if (conversion->folder_count < 1 || (conversion->folder_count > 1 && !takes_several)) {
    return FIELDS_FAIL(manifest, "name %s",
                       takes_several ? "a folder for each object" : "one folder");
  }
  for (int i = 0; i < conversion->folder_count; i++) {
    if (is_folder(conversion->folders[i])) continue;
    return FIELDS_FAIL(manifest, "%s is no folder; check the path", conversion->folders[i]);
  }
  return true;
}

static bool describe(Fields manifest, const Conversion* conversion) {
  bool is_sam3d = strcmp(conversion->tool, "sam3d") == 0,
       is_bop = strcmp(conversion->tool, "bop") == 0;
  if (!is_sam3d && !is_bop && strcmp(conversion->tool, "foundationpose") != 0) {
    return FIELDS_FAIL(manifest, "is no known tool; give bop, foundationpose or sam3d");
  }
  if (is_sam3d && (conversion->frame || conversion->mesh_count || conversion->pose_count)) {
    return FIELDS_FAIL(manifest, "takes no --frame, --mesh or --poses; they are in the folder");
  }
  if (!is_sam3d && (conversion->depth || conversion->intrinsics || conversion->color)) {
    return FIELDS_FAIL(manifest,
                       "takes no --depth, --intrinsics or --color; they are in the folder");
  }
  if (!check_folders(manifest, conversion, !is_sam3d && !is_bop)) return false;
  if (is_sam3d) return sam3d_describe(manifest, conversion);
  return is_bop ? bop_describe(manifest, conversion)
                : foundationpose_describe(manifest, conversion);
}

bool convert_to_manifest(Arena* arena, const Conversion* conversion, ImportOptions options,
                         int* object_count, Error* error) {
  if (!conversion->tool || !conversion->output || !*conversion->output) {
    return FAIL(error, ERROR_INPUT, "name the tool, and the manifest to write");
  }
  Arena* scratch = arena_child(arena);
  Fields manifest = {json_manifest(scratch), conversion->tool, scratch, &options, error};
  Frames frames;
  bool converted = describe(manifest, conversion) && tool_import(manifest, &frames);
  if (converted) {
    remove_unseen(field_get(manifest, "objects"), &frames);
    *object_count = frames.object_count;
    converted = manifest_write(scratch, manifest.json, conversion->output, error);
  }
  arena_release(scratch);
  return converted;
}
