#include "scene_import/import.h"

#include "scene/clouds.h"
#include "scene_import/cameras/lenses.h"
#include "scene_import/checks/focal.h"
#include "scene_import/checks/plausibility.h"
#include "scene_import/checks/values.h"
#include "scene_import/formats/parts.h"
#include "scene_import/labels.h"
#include "scene_import/manifest/read.h"
#include "scene_import/proposals.h"
#include "scene_import/shape_groups.h"
#include "scene_import/shapes.h"
#include "scene_import/view_files.h"

// Copies what the manifest states about the world and the objects into the Frames.
static void copy_priors(Arena* arena, const Manifest* manifest, Frames* frames) {
  const double *plane = manifest->support_plane, *gravity = manifest->gravity;
  frames->has_world = manifest->views.items[0].camera_to_world != NULL;
  frames->is_from_flags = !*manifest->names.quote;
  frames->has_support = plane != NULL;
  frames->has_gravity = gravity != NULL;
  if (plane) {
    const Vec3 normal = vec3(plane[0], plane[1], plane[2]);
    frames->support = (Plane){normalize(normal), plane[3] / norm(normal)};
  }
  if (gravity) frames->gravity = vec3(gravity[0], gravity[1], gravity[2]);
  const double* region = manifest->region;
  frames->has_region = region != NULL;
  if (region)
    frames->region = (Box){{region[0], region[1], region[2]}, {region[3], region[4], region[5]}};
  frames->support_friction = value_or(manifest->support_friction, kDefaultFriction);
  frames->has_support_friction = manifest->support_friction != NULL;
  if (manifest->library) frames->library = arena_format(arena, "%s", manifest->library);
  frames->object_count = manifest->objects.count;
  frames->has_names = !manifest->finds_objects;
  frames->objects = NEW(arena, ObservedObject, frames->object_count);
  for (int i = 0; i < frames->object_count; i++) {
    const ObjectSource* source = &manifest->objects.items[i];
    frames->objects[i] = (ObservedObject){.name = arena_format(arena, "%s", source->name),
                                          .pose = affine_from_rows(source->pose),
                                          .friction = value_or(source->friction, kDefaultFriction),
                                          .mass = value_or(source->mass, 0),
                                          .density = value_or(source->density, 0),
                                          .is_static = source->is_static,
                                          .has_friction = source->friction != NULL,
                                          .lacks_pose = !source->pose,
                                          .is_exact = source->is_exact};
    if (source->shape_group)
      frames->objects[i].shape_group = arena_format(arena, "%s", source->shape_group);
  }
}

// An unorganised cloud is held as a view of one row during the import, so that it is labelled and
// checked like an image. That view is no real camera, so it must not reach the later stages.
static void forget_view(Frames* frames) {
  frames->views = NULL;
  frames->view_count = 0;
  frames->background.views = NULL;
  for (int i = 0; i < frames->object_count; i++) frames->objects[i].cloud.views = NULL;
}

static bool load_frames(Loading* load) {
  Frames* frames = load->frames;
  // Labelling comes first, since it may add objects to the manifest or remove some.
  if (!view_files_read(load) || !proposals_read(load) || !labels_assign(load)) return false;
  for (int v = 0; v < frames->view_count; v++) focal_find_size(load, v);
  if (!lenses_correct(load)) return false;
  copy_priors(load->arena, load->manifest, frames);
  if (!shapes_read(load)) return false;
  const Vec3* points = load->view_data[0].points;
  frames->viewpoint = frames->views[0].camera.pose.offset;
  if (points) {
    clouds_from_points(load->arena, load->scratch, points, frames);
  } else {
    clouds_build(load->arena, load->scratch, frames);
  }
  if (!plausibility_check(load) || !shape_groups_resolve(load)) return false;
  if (points) forget_view(frames);
  return true;
}

bool import_manifest(Arena* arena, Manifest* manifest, ImportOptions options, Frames* frames,
                     Error* error) {
  Loading load = {arena, arena_child(arena), options, manifest, frames, .error = error};
  *frames = (Frames){0};
  bool imported = manifest_check(manifest, &options, error) && load_frames(&load);
  arena_release(load.scratch);
  return imported;
}

bool import_scene(Arena* arena, const char* path, ImportOptions options, Frames* frames,
                  Error* error) {
  Arena* scratch = arena_child(arena);
  Manifest manifest;
  bool imported = manifest_read(scratch, path, &options, &manifest, error) &&
                  import_manifest(arena, &manifest, options, frames, error);
  arena_release(scratch);
  return imported;
}

// ---- The files of a scene

static void add_path(Arena* arena, const char* path, Paths* files) {
  if (path) PUSH(arena, *files, image_path_split(arena, path, NULL));
}

static bool read_quietly(Arena* arena, const char* path, ImportOptions options, Manifest* manifest,
                         Error* error) {
  options.warn = NULL;
  return manifest_read(arena, path, &options, manifest, error) &&
         manifest_check(manifest, &options, error);
}

bool import_files(Arena* arena, const char* path, ImportOptions options, Paths* files,
                  Error* error) {
  Manifest manifest;
  *files = (Paths){0};
  add_path(arena, path, files);
  if (!read_quietly(arena, path, options, &manifest, error)) return false;
  for (int v = 0; v < manifest.views.count; v++) {
    const ViewSource* view = &manifest.views.items[v];
    const char* paths[] = {view->depth.path, view->mask.path, view->color.path, view->cloud,
                           view->intrinsics.path};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) add_path(arena, paths[i], files);
    for (int i = 0; i < view->ignore_masks.count; i++)
      add_path(arena, view->ignore_masks.items[i], files);
    for (int i = 0; i < view->proposals.count; i++)
      add_path(arena, view->proposals.items[i], files);
  }
  for (int i = 0; i < manifest.objects.count; i++) {
    const ObjectSource* object = &manifest.objects.items[i];
    for (int v = 0; v < manifest.views.count; v++) add_path(arena, object->masks[v], files);
    shape_files(options.inputs, arena, object, options.reads_colors, files);
  }
  return true;
}

bool import_library_path(Arena* arena, const char* path, ImportOptions options, const char** folder,
                         Error* error) {
  Manifest manifest;
  if (!read_quietly(arena, path, options, &manifest, error)) return false;
  *folder = manifest.library;
  return true;
}
