#include "scene_import/library_folder.h"

#include <errno.h>
#include <string.h>

#include "scene_import/checks/values.h"
#include "scene_import/formats/json_file.h"
#include "scene_import/formats/mesh_scene.h"
#include "scene_import/limits.h"
#include "scene_import/manifest/read.h"
#include "scene_import/shapes.h"

typedef struct {
  Fields index;  // its `json` is NULL if there is none
  const char* folder;
  Manifest* listing;
  ObjectSource defaults;  // the fields at the index's top level
} Lister;

// What an entry does not give comes from the index's top level. An object's own model has a mass
// and a friction already, and a shape that is partly guessed.
static void apply_defaults(const Lister* lister, bool has_shape, ObjectSource* entry) {
  const ObjectSource* defaults = &lister->defaults;
  if (!has_shape) entry->is_exact = defaults->is_exact && !is_model_path(entry->mesh);
  if (is_model_path(entry->mesh)) return;
  if (!entry->mesh_unit) entry->mesh_unit = defaults->mesh_unit;
  if (!entry->friction) entry->friction = defaults->friction;
  if (!entry->mass && !entry->density) entry->density = defaults->density;
}

static const char* name_for(const Lister* lister, const char* path) {
  return manifest_unique_name(lister->listing, path_stem(lister->index.arena, path));
}

// ---- The index

static bool read_entry(Lister* lister, Fields fields) {
  static const char* const kKnown[] = {"mesh",     "name", "mesh_unit", "hulls", "shape",
                                       "friction", "mass", "density",   NULL};
  ObjectSource given = {0};
  if (!fields_check(fields, kKnown) || !read_model_fields(fields, &given) ||
      !field_text(fields, "name", field_get(fields, "name"), &given.name) ||
      !(given.hulls.count || field_require(fields, "mesh", "the path of its mesh file")))
    return false;
  if (is_model_path(given.mesh) && (given.hulls.count || given.mesh_unit))
    return FIELDS_FAIL(fields, "a model has its own hulls, in metres; remove \"%s\"",
                       given.mesh_unit ? "mesh_unit" : "hulls");
  if (!given.name) given.name = name_for(lister, given.mesh ? given.mesh : given.hulls.items[0]);
  ObjectSource* entry = manifest_add_object(lister->listing, given.name);
  given.where = entry->where;
  *entry = given;
  apply_defaults(lister, field_get(fields, "shape") != NULL, entry);
  return true;
}

static bool read_index(Lister* lister) {
  static const char* const kKnown[] = {"objects",  "mesh_unit", "shape",
                                       "friction", "density",   NULL};
  Fields* index = &lister->index;
  if (!inputs_have(index->options->inputs, index->where)) return true;
  if (!json_file_read(index->options->inputs, index->arena, index->where, &index->json,
                      index->error))
    return fail_in(*index);
  if (field_get(*index, "views")) return true;  // a scene's manifest that happens to have the name
  if (field_get(*index, "mass"))
    return FIELDS_FAIL(*index, "give \"mass\" to each of \"objects\", or one \"density\" for all");
  if (!fields_check(*index, kKnown) || !read_model_fields(*index, &lister->defaults) ||
      !check_quantities(index->error, index->where, &lister->defaults))
    return false;
  const json_t* objects = field_get(*index, "objects");
  int count = 0;
  if (objects && !(json_is_array(objects) && !json_array_size(objects)) &&
      !field_list_size(*index, "objects", MAX_LIBRARY_MESHES, &count))
    return false;
  for (int i = 0; i < count; i++)
    if (!read_entry(lister, fields_at(*index, "objects", i))) return false;
  return manifest_check(lister->listing, index->options, index->error);
}

// ---- The other files

// The files that the index names, by their canonical paths, as the keys of an object.
static json_t* claimed_files(const Lister* lister) {
  Arena* arena = lister->index.arena;
  json_t* claimed = json_owned(arena, json_object());
  for (int i = 0; i < lister->listing->objects.count; i++) {
    const ObjectSource* entry = &lister->listing->objects.items[i];
    for (int k = -1; k < entry->hulls.count; k++) {
      const char* path = k < 0 ? entry->mesh : entry->hulls.items[k];
      path = path ? path_canonical(arena, path) : NULL;
      if (path && json_object_set_new_nocheck(claimed, path, json_true()) != 0) out_of_memory();
    }
  }
  return claimed;
}

// Other XML files, such as a robot's, are none of the library's business.
static bool is_our_model(Inputs* inputs, Arena* arena, const char* path) {
  Arena* scratch = arena_child(arena);
  Bytes text;
  const bool is_ours =
      inputs_read(inputs, scratch, path, &text, &(Error){0}) && strstr(text.data, "class=\"atrest");
  arena_release(scratch);
  return is_ours;
}

static bool add_files(Lister* lister, const char* const* extensions, const json_t* claimed) {
  const Fields index = lister->index;
  const Paths files = folder_files(index.arena, lister->folder, extensions);
  for (const char* const* path = files.items; path < files.items + files.count; path++) {
    const char* canonical = path_canonical(index.arena, *path);
    if (is_folder(*path) || (canonical && json_object_get(claimed, canonical)) ||
        (is_model_path(*path) && !is_our_model(index.options->inputs, index.arena, *path)))
      continue;
    if (lister->listing->objects.count == MAX_LIBRARY_MESHES) {
      return FAIL_AT(index.error, lister->folder, "holds over %d meshes; give a smaller library",
                     MAX_LIBRARY_MESHES);
    }
    const char *name = name_for(lister, *path), *fault = name_fault(index.arena, name);
    if (fault) {
      import_warn(index.options, lister->folder, "a mesh is left out, since its name %s", fault);
      continue;
    }
    ObjectSource* entry = manifest_add_object(lister->listing, name);
    entry->where = "";  // its path says it all
    entry->mesh = *path;
    apply_defaults(lister, false, entry);
  }
  return true;
}

bool library_list(Arena* arena, const char* folder, const ImportOptions* options, Manifest* listing,
                  Error* error) {
  static const char* const kModels[] = {".xml", NULL};
  if (!*folder || !folder_list(arena, folder, &(Paths){0})) {
    char cause[128] = "unknown cause";
    (void)strerror_r(*folder ? errno : ENOENT, cause, sizeof cause);
    return FAIL(error, ERROR_INPUT, "library: %s: %s; give a folder of meshes", folder, cause);
  }
  const char* slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
  const char* objects = arena_format(arena, "%s%sobjects", folder, slash);
  // A result's folder stands for its objects/.
  if (is_folder(objects) &&
      is_our_model(options->inputs, arena, path_beside(arena, objects, "scene.xml")))
    return library_list(arena, objects, options, listing, error);
  const char* index = path_beside(arena, objects, LIBRARY_INDEX);
  *listing = (Manifest){arena, index, kJsonNames, .is_file = true};
  Lister lister = {{NULL, index, arena, options, error}, folder, listing, {.is_exact = true}};
  if (!read_index(&lister)) return false;
  const json_t* claimed = claimed_files(&lister);
  if (!add_files(&lister, kMeshExtensions, claimed) || !add_files(&lister, kModels, claimed))
    return false;
  return listing->objects.count ||
         FAIL(error, ERROR_INPUT,
              "library: %s holds no " MESH_FORMATS
              " file and no model from a result's "
              "objects/; name the folder that does, or list meshes in subfolders in " LIBRARY_INDEX,
              folder);
}

// ---- An entry's files

void model_companions(Inputs* inputs, Arena* arena, const char* path, Paths* files) {
  static const char kAttribute[] = " file=\"";
  Arena* scratch = arena_child(arena);
  Bytes text;
  if (!inputs_read(inputs, scratch, path, &text, &(Error){0})) text.data = "";
  // The names of assets have no character that XML would escape.
  for (const char* at = strstr(text.data, kAttribute); at; at = strstr(at, kAttribute)) {
    at += strlen(kAttribute);
    PUSH(arena, *files,
         path_beside(arena, path, arena_format(arena, "%.*s", (int)strcspn(at, "\""), at)));
  }
  arena_release(scratch);
}

void entry_files(Inputs* inputs, Arena* arena, const ObjectSource* entry, Paths* files) {
  if (!is_model_path(entry->mesh)) {
    shape_files(inputs, arena, entry, true, files);
    return;
  }
  PUSH(arena, *files, entry->mesh);
  model_companions(inputs, arena, entry->mesh, files);
}
