#include "scene_import/manifest/manifest.h"

#include <string.h>

#include "scene_import/limits.h"

const FieldNames kJsonNames = {.depth = "\"depth\"",
                               .mask = "\"mask\"",
                               .color = "\"color\"",
                               .intrinsics = "\"intrinsics\"",
                               .cloud = "\"cloud\"",
                               .depth_unit = "\"depth_unit\"",
                               .set_depth_unit = "\"depth_unit\":",
                               .ignore = "\"ignore\"",
                               .background = "\"background\"",
                               .group_labels = "\"group_labels\"",
                               .mask_id = "\"mask_id\"",
                               .camera = "\"camera\"",
                               .images = "\"images\"",
                               .ignore_mask = "\"ignore_mask\"",
                               .camera_to_world = "\"camera_to_world\"",
                               .plane = "\"plane\"",
                               .gravity = "\"gravity\"",
                               .mesh = "\"mesh\"",
                               .mesh_unit = "\"mesh_unit\"",
                               .set_camera = "\"camera\":",
                               .set_images = "\"images\":",
                               .set_mesh_unit = "\"mesh_unit\":",
                               .quote = "\""};

// The flags that `fit` and `import` share.
#define VIEW_FLAGS                                                                        \
  .depth = "--depth", .color = "--color", .intrinsics = "--intrinsics", .cloud = "cloud", \
  .depth_unit = "--depth-unit", .set_depth_unit = "--depth-unit", .camera = "--camera",   \
  .set_camera = "--camera", .images = "--images", .set_images = "--images",               \
  .ignore_mask = "--ignore-mask", .mask_id = "label", .quote = ""

const FieldNames kFlagNames = {VIEW_FLAGS,
                               .mask = "--mask",
                               .camera_to_world = "--camera-to-world",
                               .plane = "--support-plane",
                               .gravity = "--gravity",
                               .ignore = "--ignore",
                               .background = "--background",
                               .group_labels = "--group-labels"};

// An importer reads no label image, so it has nothing to say of labels.
const FieldNames kImportNames = {VIEW_FLAGS,
                                 .mask = "the mask",
                                 .camera_to_world = "the camera's pose",
                                 .ignore = "",
                                 .background = "",
                                 .group_labels = "",
                                 .mesh = "--mesh",
                                 .mesh_unit = "--mesh-unit",
                                 .set_mesh_unit = "--mesh-unit",
                                 .pose_remedy = "give --no-poses to have the poses searched for"};

// The control characters are those of ASCII, and U+0080 to U+009F in UTF-8.
static bool has_control_character(const char* text) {
  for (const unsigned char* c = (const unsigned char*)text; *c; c++)
    if (*c < 0x20 || *c == 0x7f || (*c == 0xc2 && c[1] < 0xa0)) return true;
  return false;
}

const char* text_fault(const char* text) {
  if (!*text) return "is the text \"\"; give some text";
  return has_control_character(text) ? "holds a control character, such as \\n or \\t; remove it"
                                     : NULL;
}

const char* name_fault(Arena* arena, const char* name) {
  if (!name) return "is missing; give a name for its body";
  if (strlen(name) > MAX_NAME_BYTES)
    return arena_format(arena, "is longer than %d bytes; shorten it", MAX_NAME_BYTES);
  json_t* checked = json_string(name);
  if (!checked) return "is not UTF-8; rename it";
  json_decref(checked);
  if (strcmp(name, "world") == 0)
    return "is \"world\", which is reserved for MuJoCo's world body; choose another";
  return text_fault(name);
}

ViewSource* manifest_add_view(Manifest* manifest) {
  Arena* arena = manifest->arena;
  const char* place = arena_format(arena, "views[%d]", manifest->views.count);
  PUSH(arena, manifest->views, (ViewSource){.where = place_within(arena, manifest->name, place)});
  return &manifest->views.items[manifest->views.count - 1];
}

ObjectSource* manifest_add_object(Manifest* manifest, const char* name) {
  Arena* arena = manifest->arena;
  const char* place = arena_format(arena, "objects[%d]", manifest->objects.count);
  if (!name_fault(arena, name)) place = arena_format(arena, "%s \"%s\"", place, name);
  PUSH(arena, manifest->objects,
       (ObjectSource){.where = place_within(arena, manifest->name, place),
                      .name = name,
                      .ids = NEW(arena, IdSet, manifest->views.count),
                      .masks = NEW(arena, const char*, manifest->views.count)});
  return &manifest->objects.items[manifest->objects.count - 1];
}

static bool is_taken(const Manifest* manifest, const char* name) {
  for (int i = 0; i < manifest->objects.count; i++)
    if (strcmp(manifest->objects.items[i].name, name) == 0) return true;
  return strcmp(name, "world") == 0;
}

const char* manifest_unique_name(const Manifest* manifest, const char* name) {
  const char* unique = name;
  for (int number = 2; is_taken(manifest, unique); number++)
    unique = arena_format(manifest->arena, "%s_%d", name, number);
  return unique;
}

const double* manifest_number(Manifest* manifest, double number) {
  return number == 0 ? NULL : COPY(manifest->arena, double, &number, 1);
}

const double* manifest_matrix(Manifest* manifest, Affine affine) {
  double* rows = NEW(manifest->arena, double, 16);
  affine_to_rows(affine, rows);
  return rows;
}
