// The scene's numbers become a manifest, and its arrays stand in for the files.
#include "scene_import/manifest/arrays.h"

#include "scene_import/limits.h"
#include "scene_import/loading.h"
#include "scene_import/manifest/json_build.h"

// What messages call an array.
static const char kArray[] = "the array";

static void put_given(json_t* object, const char* key, double number) {
  if (number != 0) json_put(object, key, json_any_number(number));
}

static void add_view(json_t* manifest, const ViewArrays* view) {
  json_t* entry = json_add_entry(manifest, "views");
  json_put(entry, "depth", json_text(view->depth ? kArray : NULL));
  json_put(entry, "mask", json_text(view->mask ? kArray : NULL));
  json_put(entry, "color", json_text(view->color ? kArray : NULL));
  put_given(entry, "depth_unit", view->depth_unit);
  json_put(entry, "intrinsics",
           json_numbers((double[]){view->fx, view->fy, view->cx, view->cy}, 4));
  json_put(entry, "camera_to_world", json_numbers(view->camera_to_world, 16));
  json_t* ignore = json_put(entry, "ignore", json_array());
  for (int i = 0; view->ignore && i < view->ignore_count; i++) {
    json_push(ignore, json_integer(view->ignore[i]));
  }
}

static void add_object(json_t* manifest, const ObjectArrays* object, int view_count) {
  json_t* entry = json_add_entry(manifest, "objects");
  json_put(entry, "name", json_text(object->name));
  json_t* ids =
      json_put(entry, "mask_id", object->mask_ids ? json_array() : json_integer(object->mask_id));
  for (int v = 0; object->mask_ids && v < view_count; v++) {
    json_push(ids, object->mask_ids[v] ? json_integer(object->mask_ids[v]) : json_null());
  }
  json_put(entry, "mesh", json_text(object->mesh.vertices ? kArray : object->mesh_file));
  json_put(entry, "pose", json_numbers(object->pose, 16));
  put_given(entry, "mesh_unit", object->mesh_unit);
  put_given(entry, "mass", object->mass);
  put_given(entry, "density", object->density);
  if (object->friction) json_put(entry, "friction", json_any_number(*object->friction));
  json_put(entry, "static", json_boolean(object->is_static));
  json_put(entry, "shape", json_text(object->is_exact ? "fixed" : NULL));
}

static json_t* describe(Arena* arena, const SceneArrays* scene) {
  json_t* manifest = json_manifest(arena);
  for (int v = 0; v < scene->view_count; v++) add_view(manifest, &scene->views[v]);
  for (int i = 0; i < scene->object_count; i++)
    add_object(manifest, &scene->objects[i], scene->view_count);
  if (!scene->object_count) json_put(manifest, "objects", json_text("auto"));
  json_t* support = json_put(manifest, "support", json_object());
  json_put(support, "plane", json_numbers(scene->support_plane, 4));
  if (scene->support_friction)
    json_put(support, "friction", json_any_number(*scene->support_friction));
  json_put(manifest, "gravity", json_numbers(scene->gravity, 3));
  return manifest;
}

static void attach(const SceneArrays* scene, Manifest* manifest) {
  for (int v = 0; v < scene->view_count; v++) {
    const ViewArrays* view = &scene->views[v];
    ViewSource* source = &manifest->views[v];
    source->depth.raster =
        (Raster){view->width, view->height, 1, view->depth_type, false, view->depth};
    source->mask.raster =
        (Raster){view->width, view->height, 1, view->mask_type, false, view->mask};
    source->color.raster = (Raster){view->width, view->height, 3, NUMBER_UINT8, false, view->color};
  }
  for (int i = 0; i < scene->object_count; i++) {
    if (scene->objects[i].mesh.vertices) manifest->objects[i].mesh_arrays = &scene->objects[i].mesh;
  }
}

bool import_arrays(Arena* arena, const SceneArrays* scene, ImportOptions options, Frames* frames,
                   Error* error) {
  if (!scene->views || scene->view_count < 1 || scene->view_count > MAX_VIEWS) {
    return FAIL(error, ERROR_INPUT, "scene: give from 1 to %d views", MAX_VIEWS);
  }
  if (scene->object_count < 0 || scene->object_count > (scene->objects ? MAX_OBJECTS : 0)) {
    return FAIL(error, ERROR_INPUT, "scene: give a list of up to %d objects", MAX_OBJECTS);
  }
  Loading load = loading_start(arena, "scene", options, frames, error);
  load.manifest.guesses_unit = true;
  bool is_parsed = loading_parse(&load, describe(load.scratch, scene));
  if (is_parsed) attach(scene, &load.manifest);
  bool imported = is_parsed && loading_finish(&load);
  arena_release(load.scratch);
  return imported;
}
