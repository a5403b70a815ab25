#include "scene_import/tools/convert.h"

#include <string.h>

#include "core/text.h"
#include "scene_import/checks/values.h"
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

ViewSource* tool_add_view(const Conversion* conversion, Manifest* manifest) {
  ViewSource* view = manifest_add_view(manifest);
  view->depth.path = conversion->depth;
  view->depth_unit = manifest_number(manifest, conversion->depth_unit);
  view->color.path = conversion->color;
  view->intrinsics.path = conversion->intrinsics;
  view->camera = conversion->camera;
  view->images = conversion->images;
  if (conversion->ignore_mask) PUSH(manifest->arena, view->ignore_masks, conversion->ignore_mask);
  return view;
}

// What the user's flags say of the objects replaces what the tool does.
static bool apply_object_flags(Fields tool, const Conversion* conversion, Manifest* manifest) {
  const int count = manifest->objects.count, units = conversion->mesh_unit_count;
  const char* shape = conversion->shape;
  if (shape && !texts_match(shape, "rough") && !texts_match(shape, "fixed"))
    return FIELDS_FAIL(tool, "--shape is \"%.40s\"; give rough or fixed", shape);
  if (units > 1 && units != count)
    return FIELDS_FAIL(tool, "give --mesh-unit once, or once for each of the %d objects", count);
  for (int i = 0; i < units; i++) {
    if (!check_number(tool.error, tool.where, kImportNames.mesh_unit, kMeshUnit,
                      &conversion->mesh_units[i]))
      return false;
  }
  for (int i = 0; i < count; i++) {
    ObjectSource* object = &manifest->objects.items[i];
    if (units) object->mesh_unit = &conversion->mesh_units[units > 1 ? i : 0];
    if (shape) object->is_exact = texts_match(shape, "fixed");
    if (conversion->drops_poses) object->pose = NULL;
  }
  return true;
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
  if (!is_bop && conversion->sensor) return FIELDS_FAIL(tool, "takes no --sensor; remove it");
  if (conversion->drops_poses && conversion->pose_count)
    return FIELDS_FAIL(tool, "takes either --poses or --no-poses; remove one");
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
  Manifest manifest = {scratch, conversion->tool, kImportNames, .drops_unseen = true};
  Fields tool = {NULL, conversion->tool, scratch, &options, error};
  Frames frames;
  bool converted = describe(tool, conversion, &manifest) &&
                   apply_object_flags(tool, conversion, &manifest) &&
                   import_manifest(scratch, &manifest, options, &frames, error) &&
                   manifest_write(&manifest, conversion->output, error);
  if (converted) *object_count = manifest.objects.count;
  arena_release(scratch);
  return converted;
}
