#include "pipeline/source.h"

#include "pipeline/api/call.h"
#include "scene_import/cameras/lens_fields.h"
#include "scene_import/limits.h"
#include "scene_import/manifest/mask_files.h"

// Far above the import's limits, which give the message; this one only bounds an allocation.
enum { MOST_ITEMS = 1 << 16 };

// What messages call an array, where a file would have a path.
static const char kArray[] = "the array";

bool check_list(const void* list, int count, const char* name, Error* error) {
  if (count < 0 || count > MOST_ITEMS)
    return FAIL(error, ERROR_INPUT, "the count of %s is %d; give their number", name, count);
  if (count && !list) return FAIL(error, ERROR_INPUT, "%s is NULL, but its count is not 0", name);
  return true;
}

bool check_texts(const char* const* list, int count, const char* name, Error* error) {
  if (!check_list((const void*)list, count, name, error)) return false;
  for (int i = 0; i < count; i++)
    if (!list[i]) return FAIL(error, ERROR_INPUT, "%s[%d] is NULL; give a path", name, i);
  return true;
}

// ---- The caller's arrays

// The caller may have been compiled with an older header, whose structs are smaller. So the stride
// of a list is the size that its first item states.
static const void* item_at(const void* list, int index) {
  return (const char*)list + (size_t)index * *(const size_t*)list;
}

// Without a size of its own, an image has the depth's.
static ImageSource array_image(const AtrestView* view, Raster raster) {
  if (!raster.width && !raster.height) {
    raster.width = view->width;
    raster.height = view->height;
  }
  return (ImageSource){raster.samples ? kArray : NULL, raster};
}

static bool add_view(Manifest* manifest, const void* given, IdSet ignore, Error* error) {
  AtrestView view = {0};
  if (!read_sized(given, &view, sizeof view, "{sizeof(AtrestView)}", error)) return false;
  ViewSource* source = manifest_add_view(manifest);
  const int channels = view.mask_channels ? view.mask_channels : 1;
  if (channels != 1 && channels != 3 && channels != 4)
    return FAIL(error, ERROR_INPUT, "mask_channels is %d; give 3 or 4 for colours, or 0", channels);
  source->depth = array_image(&view, (Raster){0, 0, 1, NUMBER_FLOAT32, .samples = view.depth});
  source->mask =
      array_image(&view, (Raster){view.mask_width, view.mask_height, channels, NUMBER_UINT16,
                                  .samples = view.mask, .layers = view.mask_count});
  source->color = array_image(
      &view, (Raster){view.color_width, view.color_height, 3, NUMBER_UINT8, .samples = view.color});
  source->intrinsics = (Intrinsics){view.fx, view.fy, view.cx, view.cy, .has_numbers = true};
  source->camera_to_world = view.camera_to_world;
  source->ignore = ignore;
  source->images = "raw";
  const Fields place = {.where = source->where, .arena = manifest->arena, .error = error};
  return check_list(view.distortion, view.distortion_count, "distortion", error) &&
         lens_from_list(place, view.distortion_model, view.distortion, view.distortion_count,
                        &source->intrinsics.lens);
}

static bool add_prior(Manifest* manifest, const void* given, Error* error) {
  AtrestPrior prior = {0};
  if (!read_sized(given, &prior, sizeof prior, "{sizeof(AtrestPrior)}", error)) return false;
  ObjectSource* object = manifest_add_object(manifest, prior.name);
  IdSet ids = {0};
  PUSH(manifest->arena, ids, (IdRange){prior.mask_id, prior.mask_id});
  for (int v = 0; v < manifest->views.count; v++) object->ids[v] = ids;
  object->mesh = prior.vertices ? kArray : prior.mesh_file;
  object->mesh_arrays =
      (MeshArrays){prior.vertices, prior.vertex_count, prior.triangles, prior.triangle_count};
  object->mesh_unit = manifest_number(manifest, prior.mesh_unit);
  object->pose = prior.pose;
  object->friction = manifest_number(manifest, prior.friction);
  object->mass = manifest_number(manifest, prior.mass);
  object->density = manifest_number(manifest, prior.density);
  object->is_static = prior.is_static;
  object->is_exact = prior.is_exact;
  object->shape_group = prior.shape_group;
  return true;
}

static bool describe_scene(Arena* arena, const AtrestScene* given, Manifest* manifest,
                           Error* error) {
  AtrestScene scene = {0};
  if (!read_sized(given, &scene, sizeof scene, "{sizeof(AtrestScene)}", error) ||
      !check_list(scene.views, scene.view_count, "views", error) ||
      !check_list(scene.objects, scene.object_count, "objects", error) ||
      !check_list(scene.ignored_ids, scene.ignored_count, "ignored_ids", error))
    return false;
  if (scene.view_count < 1 || scene.view_count > MAX_VIEWS)
    return FAIL(error, ERROR_INPUT, "scene: give from 1 to %d views", MAX_VIEWS);
  *manifest = (Manifest){arena,
                         "scene",
                         kJsonNames,
                         .finds_objects = scene.object_count == 0,
                         .support_plane = scene.support_plane,
                         .gravity = scene.gravity};
  manifest->support_friction = manifest_number(manifest, scene.support_friction);
  IdSet ignore = {0};
  for (int i = 0; i < scene.ignored_count; i++)
    PUSH(arena, ignore, (IdRange){scene.ignored_ids[i], scene.ignored_ids[i]});
  for (int i = 0; i < scene.view_count; i++)
    if (!add_view(manifest, item_at(scene.views, i), ignore, error)) return false;
  for (int i = 0; i < scene.object_count; i++)
    if (!add_prior(manifest, item_at(scene.objects, i), error)) return false;
  return true;
}

// ---- Files without a manifest

static bool parse_labels(Arena* arena, const char* flag, const char* text, IdSet* ids,
                         Error* error) {
  return !text || ids_parse(arena, text, ids) ||
         ids_refuse(error, "", flag, arena_format(arena, "the text \"%.40s\"", text));
}

// Messages name the command's flags, and have no place in front.
static bool describe_capture(Arena* arena, const AtrestCapture* given, Manifest* manifest,
                             Error* error) {
  AtrestCapture capture = {0};
  if (!read_sized(given, &capture, sizeof capture, "{sizeof(AtrestCapture)}", error) ||
      !check_texts(capture.masks, capture.mask_count, "masks", error))
    return false;
  *manifest = (Manifest){arena,
                         "",
                         kFlagNames,
                         .drops_unseen = true,
                         .support_plane = capture.support_plane,
                         .gravity = capture.gravity};
  manifest->group_labels = manifest_number(manifest, capture.group_labels);
  ViewSource* view = manifest_add_view(manifest);
  *view = (ViewSource){.where = "",
                       .depth.path = capture.depth,
                       .color.path = capture.color,
                       .cloud = capture.cloud,
                       .intrinsics.path = capture.intrinsics,
                       .camera = capture.camera,
                       .images = capture.images,
                       .camera_to_world = capture.camera_to_world,
                       .depth_unit = manifest_number(manifest, capture.depth_unit)};
  if (capture.ignore_mask) PUSH(arena, view->ignore_masks, capture.ignore_mask);
  manifest_add_masks(manifest, capture.masks, capture.mask_count);
  return parse_labels(arena, kFlagNames.ignore, capture.ignore, &view->ignore, error) &&
         parse_labels(arena, kFlagNames.background, capture.background, &view->background, error);
}

// ---- Any source

bool source_is_manifest(Source source) {
  return source.path && !path_has_extension(source.path, ".pcd") &&
         !path_has_extension(source.path, ".ply");
}

const char* source_title(Source source) {
  if (source.capture) return source.capture->depth ? source.capture->depth : source.capture->cloud;
  return source.path ? source.path : "scene";
}

bool source_import(Arena* arena, Source source, ImportOptions options, Frames* frames,
                   Error* error) {
  if (source_is_manifest(source)) return import_scene(arena, source.path, options, frames, error);
  const AtrestCapture cloud = {sizeof cloud, .cloud = source.path};
  Manifest manifest;
  bool is_described =
      source.scene
          ? describe_scene(arena, source.scene, &manifest, error)
          : describe_capture(arena, source.capture ? source.capture : &cloud, &manifest, error);
  return is_described && import_manifest(arena, &manifest, options, frames, error);
}

bool source_files(Arena* arena, Source source, ImportOptions options, Paths* files, Error* error) {
  *files = (Paths){0};
  if (source_is_manifest(source)) return import_files(arena, source.path, options, files, error);
  PUSH(arena, *files, source.path);
  return true;
}
