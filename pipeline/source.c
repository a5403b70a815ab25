#include "pipeline/source.h"

#include "pipeline/api/call.h"
#include "scene_import/manifest/arrays.h"
#include "scene_import/manifest/capture.h"

// Far above the import's limits, which give the message; this one only bounds an allocation.
enum { MOST_ITEMS = 1 << 16 };

static bool check_list(const void* list, int count, const char* name, Error* error) {
  if (count < 0 || count > MOST_ITEMS)
    return FAIL(error, ERROR_INPUT, "the count of %s is %d; give their number", name, count);
  if (count && !list) return FAIL(error, ERROR_INPUT, "%s is NULL, but its count is not 0", name);
  return true;
}

bool check_texts(const char* const* list, int count, const char* name, Error* error) {
  if (!check_list((const void*)list, count, name, error)) return false;
  for (int i = 0; i < count; i++) {
    if (!list[i]) return FAIL(error, ERROR_INPUT, "%s[%d] is NULL; give a path", name, i);
  }
  return true;
}

// The caller's header may be older than ours, so its items are as far apart as the first is large.
static const void* item_at(const void* list, int index) {
  return (const char*)list + (size_t)index * *(const size_t*)list;
}

static bool read_view(const AtrestScene* scene, int index, ViewArrays* arrays, Error* error) {
  AtrestView view = {0};
  if (!read_sized(item_at(scene->views, index), &view, sizeof view, "{sizeof(AtrestView)}", error))
    return false;
  *arrays = (ViewArrays){.width = view.width,
                         .height = view.height,
                         .depth = view.depth,
                         .depth_type = NUMBER_FLOAT32,
                         .mask = view.mask,
                         .mask_type = NUMBER_UINT16,
                         .color = view.color,
                         .fx = view.fx,
                         .fy = view.fy,
                         .cx = view.cx,
                         .cy = view.cy,
                         .camera_to_world = view.camera_to_world,
                         .ignore = scene->ignored_ids,
                         .ignore_count = scene->ignored_count};
  return true;
}

static const double* unless_zero(Arena* arena, double value) {
  return value == 0 ? NULL : COPY(arena, double, &value, 1);
}

static bool read_prior(Arena* arena, const AtrestScene* scene, int index, ObjectArrays* arrays,
                       Error* error) {
  AtrestPrior prior = {0};
  if (!read_sized(item_at(scene->objects, index), &prior, sizeof prior, "{sizeof(AtrestPrior)}",
                  error))
    return false;
  *arrays = (ObjectArrays){.name = prior.name,
                           .mask_id = prior.mask_id,
                           .mesh = {.vertices = prior.vertices,
                                    .vertex_count = prior.vertex_count,
                                    .triangles = prior.triangles,
                                    .triangle_count = prior.triangle_count},
                           .mesh_file = prior.mesh_file,
                           .mesh_unit = prior.mesh_unit,
                           .pose = prior.pose,
                           .friction = unless_zero(arena, prior.friction),
                           .mass = prior.mass,
                           .density = prior.density,
                           .is_static = prior.is_static,
                           .is_exact = prior.is_exact};
  return true;
}

static bool read_scene(Arena* arena, const AtrestScene* given, SceneArrays* arrays, Error* error) {
  AtrestScene scene = {0};
  if (!read_sized(given, &scene, sizeof scene, "{sizeof(AtrestScene)}", error) ||
      !check_list(scene.views, scene.view_count, "views", error) ||
      !check_list(scene.objects, scene.object_count, "objects", error) ||
      !check_list(scene.ignored_ids, scene.ignored_count, "ignored_ids", error))
    return false;
  ViewArrays* views = NEW(arena, ViewArrays, scene.view_count);
  ObjectArrays* objects = NEW(arena, ObjectArrays, scene.object_count);
  for (int i = 0; i < scene.view_count; i++) {
    if (!read_view(&scene, i, &views[i], error)) return false;
  }
  for (int i = 0; i < scene.object_count; i++) {
    if (!read_prior(arena, &scene, i, &objects[i], error)) return false;
  }
  *arrays = (SceneArrays){.views = views,
                          .view_count = scene.view_count,
                          .objects = objects,
                          .object_count = scene.object_count,
                          .support_plane = scene.support_plane,
                          .support_friction = unless_zero(arena, scene.support_friction),
                          .gravity = scene.gravity};
  return true;
}

static bool read_capture(const AtrestCapture* given, Capture* capture, Error* error) {
  AtrestCapture known = {0};
  if (!read_sized(given, &known, sizeof known, "{sizeof(AtrestCapture)}", error) ||
      !check_texts(known.masks, known.mask_count, "masks", error))
    return false;
  *capture = (Capture){.depth = known.depth,
                       .intrinsics = known.intrinsics,
                       .color = known.color,
                       .masks = known.masks,
                       .mask_count = known.mask_count,
                       .cloud = known.cloud,
                       .depth_unit = known.depth_unit,
                       .ignore = known.ignore,
                       .background = known.background,
                       .group_labels = known.group_labels};
  return true;
}

bool source_is_manifest(Source source) {
  return source.path && !is_cloud_path(source.path);
}

const char* source_title(Source source) {
  if (source.capture) return source.capture->depth ? source.capture->depth : source.capture->cloud;
  return source.path ? source.path : "scene";
}

bool source_import(Arena* arena, Source source, ImportOptions options, Frames* frames,
                   Error* error) {
  if (source_is_manifest(source)) return import_scene(arena, source.path, options, frames, error);
  if (source.scene) {
    SceneArrays arrays;
    return read_scene(arena, source.scene, &arrays, error) &&
           import_arrays(arena, &arrays, options, frames, error);
  }
  Capture capture = {.cloud = source.path};
  return (!source.capture || read_capture(source.capture, &capture, error)) &&
         import_capture(arena, &capture, options, frames, error);
}

bool source_files(Arena* arena, Source source, ImportOptions options, Paths* files, Error* error) {
  *files = (Paths){0};
  if (source_is_manifest(source)) return import_files(arena, source.path, options, files, error);
  PUSH(arena, *files, source.path);
  return true;
}
