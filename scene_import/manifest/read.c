#define _GNU_SOURCE  // for memmem
#include "scene_import/manifest/read.h"

#include <string.h>

#include "scene_import/formats/json_file.h"
#include "scene_import/limits.h"

enum { FORMAT_VERSION = 1 };

static const Range kVersion = {1, 1e6, "the format's version, which is 1"};

// Several fields take a list or a single value. A single value stands for each entry.
static const json_t* entry_of(const json_t* value, size_t index) {
  return json_is_array(value) ? json_array_get(value, index) : value;
}

static size_t entry_count(const json_t* value) {
  return json_is_array(value) ? json_array_size(value) : value != NULL;
}

static bool read_text(Fields fields, const char* key, const char** text) {
  return field_text(fields, key, field_get(fields, key), text);
}

static bool read_paths(Fields fields, const char* key, int most, Paths* paths) {
  const json_t* value = field_get(fields, key);
  if (json_is_array(value) && !field_list_size(fields, key, most, &(int){0})) return false;
  for (size_t i = 0; i < entry_count(value); i++) {
    const char* path = NULL;
    if (!field_text(fields, key, entry_of(value, i), &path)) return false;
    if (!path) return FIELDS_FAIL(fields, "\"%s\" holds null; give paths", key);
    PUSH(fields.arena, *paths, path);
  }
  return true;
}

// Labels are a number, a text such as "20-29,31", or a list of these. `value` is the field `key`,
// or an entry of its list.
static bool read_ids(Fields fields, const char* key, const json_t* value, IdSet* ids) {
  for (size_t i = 0; i < entry_count(value); i++) {
    const json_t* part = entry_of(value, i);
    const char* shown = json_show(fields.arena, part);
    if (json_is_null(part) ||
        ids_parse(fields.arena, json_is_string(part) ? json_string_value(part) : shown, ids))
      continue;
    return ids_refuse(fields.error, fields.where, arena_format(fields.arena, "\"%s\"", key), shown);
  }
  return true;
}

// ---- Views

static bool read_intrinsics(Fields view, Intrinsics* intrinsics) {
  Fields fields = fields_child(view, "intrinsics");
  intrinsics->path = json_string_value(fields.json);
  return !fields.json || intrinsics->path || intrinsics_from_json(fields, intrinsics);
}

static bool read_view(Fields fields, ViewSource* view) {
  static const char* const kKnown[] = {
      "depth",       "depth_unit", "color", "mask",      "intrinsics", "camera_to_world", "ignore",
      "ignore_mask", "background", "cloud", "viewpoint", "camera",     "images",          NULL};
  return fields_check(fields, kKnown) && read_text(fields, "depth", &view->depth.path) &&
         read_text(fields, "cloud", &view->cloud) && read_text(fields, "mask", &view->mask.path) &&
         read_text(fields, "color", &view->color.path) &&
         read_paths(fields, "ignore_mask", MAX_IGNORE_MASKS, &view->ignore_masks) &&
         read_intrinsics(fields, &view->intrinsics) && read_text(fields, "camera", &view->camera) &&
         read_text(fields, "images", &view->images) &&
         field_optional(fields, "depth_unit", &view->depth_unit) &&
         (!view->cloud || field_numbers(fields, "viewpoint", 3, &view->viewpoint)) &&
         field_matrix(fields, "camera_to_world", &view->camera_to_world) &&
         read_ids(fields, "ignore", field_get(fields, "ignore"), &view->ignore) &&
         read_ids(fields, "background", field_get(fields, "background"), &view->background);
}

static bool read_views(Fields root, Manifest* manifest) {
  int count = 0;
  if (!field_list_size(root, "views", MAX_VIEWS, &count)) return false;
  for (int v = 0; v < count; v++)
    if (!read_view(fields_at(root, "views", v), manifest_add_view(manifest))) return false;
  return true;
}

// ---- Objects

// "mask_id" is one value for all views, or a list with one for each. "mask" is a file for each.
static bool read_masks(Fields fields, size_t view_count, ObjectSource* object) {
  const bool has_files = field_get(fields, "mask") != NULL;
  const char* key = has_files ? "mask" : "mask_id";
  const json_t* value = field_get(fields, key);
  if (!field_require(fields, key, "the object's value in the mask, or its own \"mask\" file"))
    return false;
  if (has_files && field_get(fields, "mask_id"))
    return FIELDS_FAIL(fields, "has both \"mask\" and \"mask_id\"; keep one of them");
  if ((has_files || json_is_array(value)) && entry_count(value) != view_count) {
    return FIELDS_FAIL(fields,
                       "\"%s\" is %s; give a list with one entry per view (%zu), and null "
                       "where it is not seen",
                       key, json_show(fields.arena, value), view_count);
  }
  bool is_seen = false;
  for (size_t v = 0; v < view_count; v++) {
    if (has_files ? !field_text(fields, key, entry_of(value, v), &object->masks[v])
                  : !read_ids(fields, key, entry_of(value, v), &object->ids[v]))
      return false;
    is_seen |= object->masks[v] || object->ids[v].count;
  }
  return is_seen ||
         FIELDS_FAIL(fields, "\"%s\" is null in every view; give it in one or more", key);
}

bool read_model_fields(Fields fields, ObjectSource* object) {
  static const char* const kShapes[] = {"rough", "fixed", NULL};
  int shape = object->is_exact;
  if (!field_choice(fields, "shape", kShapes, &shape)) return false;
  object->is_exact = shape == 1;
  return read_text(fields, "mesh", &object->mesh) &&
         read_paths(fields, "hulls", MAX_GIVEN_HULLS, &object->hulls) &&
         field_optional(fields, "mesh_unit", &object->mesh_unit) &&
         field_optional(fields, "friction", &object->friction) &&
         field_optional(fields, "mass", &object->mass) &&
         field_optional(fields, "density", &object->density);
}

static bool read_object(Fields fields, Manifest* manifest) {
  static const char* const kKnown[] = {"name",    "mask_id", "mask",        "mesh",     "mesh_unit",
                                       "hulls",   "pose",    "shape",       "friction", "mass",
                                       "density", "static",  "shape_group", NULL};
  const char* name = NULL;
  if (!read_text(fields, "name", &name)) return false;
  ObjectSource* object = manifest_add_object(manifest, name);
  fields.where = object->where;
  return fields_check(fields, kKnown) &&
         read_masks(fields, (size_t)manifest->views.count, object) &&
         read_model_fields(fields, object) &&
         read_text(fields, "shape_group", &object->shape_group) &&
         field_matrix(fields, "pose", &object->pose) &&
         field_flag(fields, "static", &object->is_static);
}

static bool read_objects(Fields root, Manifest* manifest) {
  static const char* const kAuto[] = {"auto", NULL};
  manifest->finds_objects = json_is_string(field_get(root, "objects"));
  if (manifest->finds_objects) return field_choice(root, "objects", kAuto, &(int){0});
  int count = 0;
  if (!field_list_size(root, "objects", MAX_OBJECTS, &count)) return false;
  for (int i = 0; i < count; i++)
    if (!read_object(fields_at(root, "objects", i), manifest)) return false;
  return true;
}

// ---- The whole file

static bool read_support(Fields support, Manifest* manifest) {
  static const char* const kKnown[] = {"plane", "friction", NULL};
  return !support.json || (fields_check(support, kKnown) &&
                           field_numbers(support, "plane", 4, &manifest->support_plane) &&
                           field_optional(support, "friction", &manifest->support_friction));
}

static bool read_version(Fields root) {
  int version = 0;
  if (!field_require(root, "atrest", "\"atrest\": 1 to mark the file as a scene manifest") ||
      !field_integer(root, "atrest", kVersion, &version)) {
    return false;
  }
  if (version == FORMAT_VERSION) return true;
  return FIELDS_FAIL(root,
                     "\"atrest\" is %d, a newer format than this release reads (%d); update atrest",
                     version, FORMAT_VERSION);
}

typedef struct {
  Arena arena;
  Bytes file;
  bool is_manifest;
} Probe;

// A report has "atrest" too.
static void probe_text(void* context) {
  Probe* probe = context;
  const Bytes text = json_text(&probe->arena, probe->file);
  probe->is_manifest = json_text_has_key(text, "atrest") && !json_text_has_key(text, "versions");
}

bool is_manifest(const void* text, size_t size) {
  // A data set's large files are passed over without being decoded. The second word is in UTF-16.
  static const char kWord[] = "atrest", kWide[] = "a\0t\0r\0e\0s\0t";
  if (!memmem(text, size, kWord, sizeof kWord - 1) && !memmem(text, size, kWide, sizeof kWide - 1))
    return false;
  Probe probe = {.file = {text, size}};
  (void)guarded(probe_text, &probe);
  arena_release(&probe.arena);
  return probe.is_manifest;
}

bool manifest_open(Fields* root) {
  if (!json_file_read(root->options->inputs, root->arena, root->where, &root->json, root->error))
    return fail_in(*root);
  return read_version(*root);
}

bool manifest_read(Arena* arena, const char* path, const ImportOptions* options, Manifest* manifest,
                   Error* error) {
  static const char* const kKnown[] = {"atrest",       "views",   "support", "gravity", "objects",
                                       "group_labels", "options", "region",  "library", NULL};
  Fields root = {NULL, path, arena, options, error};
  *manifest = (Manifest){arena, path, kJsonNames, .is_file = true};
  return manifest_open(&root) && fields_check(root, kKnown) && read_views(root, manifest) &&
         read_support(fields_child(root, "support"), manifest) &&
         field_numbers(root, "gravity", 3, &manifest->gravity) &&
         field_numbers(root, "region", 6, &manifest->region) &&
         field_optional(root, "group_labels", &manifest->group_labels) &&
         read_text(root, "library", &manifest->library) && read_objects(root, manifest);
}
