#include "scene_import/tools/convert.h"

#include <string.h>

#include "scene_import/formats/json_file.h"
#include "scene_import/manifest/write.h"
#include "scene_import/tools/tools.h"

bool tool_read_json(Fields tool, const char* path, Fields* file) {
  *file = tool;
  file->where = path;
  return json_file_read(NULL, tool.arena, path, &file->json, tool.error) || fail_in(*file);
}

const char* tool_find(Arena* arena, const char* stem, const char* const* endings) {
  for (; *endings; endings++) {
    const char* path = arena_format(arena, "%s%s", stem, *endings);
    if (file_exists(path)) return path;
  }
  return NULL;
}

static bool check_folders(Fields tool, const Conversion* conversion, bool takes_several) {
  if (conversion->folder_count < 1 || (conversion->folder_count > 1 && !takes_several))
    return FIELDS_FAIL(tool, "name %s", takes_several ? "a folder for each object" : "one folder");
  for (int i = 0; i < conversion->folder_count; i++) {
    if (is_folder(conversion->folders[i])) continue;
    return FIELDS_FAIL(tool, "%s is no folder; check the path", conversion->folders[i]);
  }
  return true;
}

static bool describe(Fields tool, const Conversion* conversion, Manifest* manifest) {
  bool is_sam3d = strcmp(conversion->tool, "sam3d") == 0,
       is_bop = strcmp(conversion->tool, "bop") == 0;
  if (!is_sam3d && !is_bop && strcmp(conversion->tool, "foundationpose") != 0)
    return FIELDS_FAIL(tool, "is no known tool; give bop, foundationpose or sam3d");
  if (is_sam3d && (conversion->frame || conversion->mesh_count || conversion->pose_count))
    return FIELDS_FAIL(tool, "takes no --frame, --mesh or --poses; they are in the folder");
  if (!is_sam3d && (conversion->depth || conversion->intrinsics || conversion->color))
    return FIELDS_FAIL(tool, "takes no --depth, --intrinsics or --color; they are in the folder");
  if (!check_folders(tool, conversion, !is_sam3d && !is_bop)) return false;
  if (is_sam3d) return sam3d_describe(tool, conversion, manifest);
  return is_bop ? bop_describe(tool, conversion, manifest)
                : foundationpose_describe(tool, conversion, manifest);
}

bool convert_to_manifest(Arena* arena, const Conversion* conversion, ImportOptions options,
                         int* object_count, Error* error) {
  if (!conversion->tool || !conversion->output || !*conversion->output)
    return FAIL(error, ERROR_INPUT, "name the tool, and the manifest to write");
  Arena* scratch = arena_child(arena);
  Manifest manifest = {scratch, conversion->tool, kJsonNames, .drops_unseen = true};
  // This is the one field that the user sets by a flag, whatever the tool.
  manifest.names.depth_unit = manifest.names.set_depth_unit = kFlagNames.depth_unit;
  Fields tool = {NULL, conversion->tool, scratch, &options, error};
  Frames frames;
  bool converted = describe(tool, conversion, &manifest) &&
                   import_manifest(scratch, &manifest, options, &frames, error) &&
                   manifest_write(&manifest, conversion->output, error);
  if (converted) *object_count = manifest.objects.count;
  arena_release(scratch);
  return converted;
}
