// The manifest's "objects".
#include <string.h>

#include "scene_import/limits.h"
#include "scene_import/manifest/json_build.h"
#include "scene_import/manifest/manifest.h"

static const Range kMeshUnit = {1e-9, 1e6, "metres per mesh unit (0.001 for millimetres)"};
static const Range kLabelGroup = {1, MAX_MASK_ID, "how many labels in a row make one object"};
static const Range kMass = {1e-6, 1e4, "the mass in kg"};
static const Range kDensity = {5, 25000, "the density in kg/m^3 (1000 for water)"};

// From here on the object's messages carry its name.
static bool read_name(Arena* arena, Fields* fields, const char** name) {
  const char* text = NULL;
  if (!field_text(*fields, "name", &text)) return false;
  if (!text) return true;
  if (strlen(text) > MAX_NAME_BYTES) {
    return FIELDS_FAIL(*fields, "\"name\" is longer than %d bytes; shorten it", MAX_NAME_BYTES);
  }
  json_t* checked = json_string(text);
  if (!checked) return FIELDS_FAIL(*fields, "\"name\" is not UTF-8; rename it");
  json_decref(checked);
  fields->where = arena_format(fields->arena, "%s \"%s\"", fields->where, text);
  if (strcmp(text, "world") == 0) {
    return FIELDS_FAIL(*fields, "\"name\" is reserved for MuJoCo's world body; choose another");
  }
  *name = arena_format(arena, "%s", text);
  return true;
}

static bool read_material(Fields fields, ObservedObject* object) {
  if (field_get(fields, "mass") && field_get(fields, "density")) {
    return FIELDS_FAIL(fields, "has both \"mass\" and \"density\"; keep one of them");
  }
  object->friction = kDefaultFriction;
  return field_number(fields, "friction", kFriction, &object->friction) &&
         field_number(fields, "mass", kMass, &object->mass) &&
         field_number(fields, "density", kDensity, &object->density) &&
         field_flag(fields, "static", &object->is_static);
}

// The field's list, or a list of its one value, as fields that all have its key.
static Fields entry_of(Fields fields, const char* key, size_t index) {
  json_t* value = field_get(fields, key);
  if (!json_is_array(value)) return fields;
  fields.json = json_owned(fields.arena, json_object());
  json_put(fields.json, key, json_incref(json_array_get(value, index)));
  return fields;
}

// "mask_id" is one value for all views or a list of one each; "mask" is a file for each.
static bool read_masks(Fields fields, const Manifest* manifest, int view_count,
                       ObjectSource* source) {
  const char* key = field_get(fields, "mask") ? "mask" : "mask_id";
  const json_t* value = field_get(fields, key);
  if (!field_require(fields, key, "the object's value in the mask, or its own \"mask\" file"))
    return false;
  if (field_get(fields, "mask")) source->masks = NEW(fields.arena, const char*, view_count);
  if (source->masks && field_get(fields, "mask_id")) {
    return FIELDS_FAIL(fields, "has both \"mask\" and \"mask_id\"; keep one of them");
  }
  if (json_is_array(value) ? json_array_size(value) != (size_t)view_count
                           : source->masks && view_count > 1) {
    return FIELDS_FAIL(fields,
                       "\"%s\" is %s; give a list with one entry per view (%d), and null "
                       "where it is not seen",
                       key, json_show(fields.arena, value), view_count);
  }
  source->ids = NEW(fields.arena, IdSet, view_count);
  bool is_seen = false;
  for (int v = 0; v < view_count; v++) {
    Fields entry = entry_of(fields, key, (size_t)v);
    bool is_read = source->masks ? field_path(entry, key, manifest, &source->masks[v])
                                 : ids_read(entry, key, field_get(entry, key), 1, &source->ids[v]);
    if (!is_read) return false;
    is_seen |= source->masks ? source->masks[v] != NULL : source->ids[v].count > 0;
  }
  return is_seen ||
         FIELDS_FAIL(fields, "\"%s\" is null in every view; give it in one or more", key);
}

// A file, a folder of files, or a list of these.
static bool read_hulls(Fields fields, const Manifest* manifest, Paths* hulls) {
  static const char* const kMeshes[] = {".obj", ".stl", ".ply", ".glb", NULL};
  const json_t* value = field_get(fields, "hulls");
  int count = value ? 1 : 0;
  if (json_is_array(value) && !field_list_size(fields, "hulls", MAX_GIVEN_HULLS, &count))
    return false;
  for (int i = 0; i < count; i++) {
    const char* path = NULL;
    Fields entry = entry_of(fields, "hulls", (size_t)i);
    if (!field_require(entry, "hulls", "paths") || !field_path(entry, "hulls", manifest, &path))
      return false;
    Paths files =
        is_folder(path) ? folder_files(fields.arena, path, kMeshes) : (Paths){&path, 1, 1};
    if (!files.count || hulls->count + files.count > MAX_GIVEN_HULLS) {
      return FIELDS_FAIL(fields, "\"hulls\": %s holds %d mesh files; give from 1 to %d in all",
                         path, files.count, MAX_GIVEN_HULLS);
    }
    for (int f = 0; f < files.count; f++) PUSH(fields.arena, *hulls, files.items[f]);
  }
  return true;
}

static bool read_shape(Fields fields, const Manifest* manifest, ObjectSource* source,
                       ObservedObject* object) {
  static const char* const kShapes[] = {"rough", "fixed", NULL};
  int shape = 0;
  object->pose = affine_identity();
  if (!field_path(fields, "mesh", manifest, &source->mesh) ||
      !read_hulls(fields, manifest, &source->hulls) ||
      !field_number(fields, "mesh_unit", kMeshUnit, &source->mesh_unit) ||
      !field_affine(fields, "pose", &object->pose) ||
      !field_choice(fields, "shape", kShapes, &shape)) {
    return false;
  }
  object->lacks_pose = !field_get(fields, "pose");
  object->is_exact = shape == 1;
  if (source->mesh || source->hulls.count) return true;
  if (object->is_exact) {
    return FIELDS_FAIL(fields, "\"shape\" is \"fixed\" but \"mesh\" is missing; give the model");
  }
  return object->lacks_pose ||
         FIELDS_FAIL(fields,
                     "has a \"pose\" but \"mesh\" is missing; give the mesh, or remove the pose");
}

static bool read_object(Arena* arena, Fields root, int index, Manifest* manifest, Frames* frames) {
  static const char* const kKnown[] = {"name",    "mask_id", "mask",  "mesh",     "mesh_unit",
                                       "hulls",   "pose",    "shape", "friction", "mass",
                                       "density", "static",  NULL};
  Fields fields = fields_at(root, "objects", index);
  ObservedObject* object = &frames->objects[index];
  if (!read_name(arena, &fields, &object->name)) return false;
  ObjectSource* source = &manifest->objects[index];
  *source = (ObjectSource){.where = fields.where, .mesh_unit = 1};
  if (!fields_check(fields, kKnown) || !field_require(fields, "name", "a name for its body"))
    return false;
  for (int other = 0; other < index; other++) {
    if (strcmp(frames->objects[other].name, object->name) != 0) continue;
    return FIELDS_FAIL(fields, "\"name\" repeats that of objects[%d]; give each its own", other);
  }
  return read_masks(fields, manifest, frames->view_count, source) &&
         read_shape(fields, manifest, source, object) && read_material(fields, object);
}

bool manifest_objects(Arena* arena, Fields root, Manifest* manifest, Frames* frames) {
  static const char* const kAuto[] = {"auto", NULL};
  manifest->label_group = 1;
  if (json_is_string(field_get(root, "objects"))) {
    int choice = 0;
    manifest->finds_objects = manifest->drops_unseen = true;
    return field_choice(root, "objects", kAuto, &choice) &&
           field_integer(root, "group_labels", kLabelGroup, &manifest->label_group);
  }
  if (field_get(root, "group_labels")) {
    return FIELDS_FAIL(
        root, "\"group_labels\" is for objects that are found in a label image; remove it");
  }
  if (!field_list_size(root, "objects", MAX_OBJECTS, &frames->object_count)) return false;
  frames->objects = NEW(arena, ObservedObject, frames->object_count);
  manifest->objects = NEW(root.arena, ObjectSource, frames->object_count);
  for (int i = 0; i < frames->object_count; i++) {
    if (!read_object(arena, root, i, manifest, frames)) return false;
  }
  return true;
}
