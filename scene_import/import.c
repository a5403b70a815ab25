#include "scene_import/import.h"

#include "core/parallel.h"
#include "scene_import/checks/plausibility.h"
#include "scene_import/clouds.h"
#include "scene_import/formats/mesh_file.h"
#include "scene_import/formats/mesh_scene.h"
#include "scene_import/labels.h"
#include "scene_import/view_files.h"

// Hulls are in another frame or unit than the mesh if a corner of their box is farther from the
// mesh's than this share of its width. CoACD's are up to 5 mm too large.
static const double kHullSlackShare = 0.25;

// An object's files, to read on any thread, with memory and an error of its own.
typedef struct {
  const ObjectSource* source;
  ObservedObject* object;
  bool reads_colors;
  Inputs* inputs;
  Arena* arena;
  int flat_hulls;
  Error error;
} ShapeLoad;

static bool load_mesh(ShapeLoad* load, Arena* scratch) {
  const ObjectSource* source = load->source;
  Mesh* mesh = &load->object->mesh;
  ColorSamples* colors = load->reads_colors ? &load->object->colors : NULL;
  bool is_read = source->mesh_arrays
                     ? mesh_from_arrays(load->arena, scratch, source->mesh_arrays,
                                        source->mesh_unit, mesh, colors, &load->error)
                     : mesh_read_colored(load->inputs, load->arena, scratch, source->mesh,
                                         source->mesh_unit, mesh, colors, &load->error);
  if (!is_read) error_prefix(&load->error, "%s: \"mesh\": %s: ", source->where, source->mesh);
  return is_read;
}

static bool load_hulls(ShapeLoad* load, Arena* scratch) {
  const ObjectSource* source = load->source;
  GivenHulls given = {0};
  for (int i = 0; i < source->hulls.count; i++) {
    const char* path = source->hulls.items[i];
    if (hulls_read(load->inputs, load->arena, scratch, path, source->mesh_unit, &given,
                   &load->error))
      continue;
    error_prefix(&load->error, "%s: \"hulls\": %s: ", source->where, path);
    return false;
  }
  if (!given.hulls.count) {
    return FAIL(&load->error, ERROR_INPUT, "%s: none of \"hulls\" has a volume; export them again",
                source->where);
  }
  ObservedObject* object = load->object;
  load->flat_hulls = given.flat_count;
  object->hulls = given.hulls.items;
  object->hull_count = given.hulls.count;
  Mesh outline =
      hulls_mesh(source->mesh ? scratch : load->arena, object->hulls, object->hull_count);
  if (!source->mesh) object->mesh = outline;
  Box own = box_around(outline.vertices, outline.vertex_count);
  Box box = box_around(object->mesh.vertices, object->mesh.vertex_count);
  double off = greater(distance(own.low, box.low), distance(own.high, box.high));
  if (off <= kHullSlackShare * box_diagonal(box)) return true;
  return FAIL(
      &load->error, ERROR_INPUT,
      "%s: \"hulls\" (%.3g m wide) do not cover \"mesh\" (%.3g m wide); give all of them, in "
      "the mesh's frame and unit",
      source->where, box_diagonal(own), box_diagonal(box));
}

static void load_shape(void* context, int index, Arena* scratch) {
  ShapeLoad* load = (ShapeLoad*)context + index;
  if (load->source->mesh && !load_mesh(load, scratch)) return;
  if (load->source->hulls.count) load_hulls(load, scratch);
}

// Reports the first failure in the manifest's order, whatever the threads did.
static bool load_shapes(Loading* load) {
  int count = load->frames->object_count;
  ShapeLoad* shapes = NEW(load->scratch, ShapeLoad, count);
  for (int i = 0; i < count; i++) {
    shapes[i] = (ShapeLoad){&load->manifest.objects[i], &load->frames->objects[i],
                            load->options.reads_colors, load->options.inputs,
                            .arena = arena_child(load->arena)};
  }
  parallel_for(load->options.threads, count, load_shape, shapes);
  for (int i = 0; i < count; i++) {
    if (shapes[i].error.kind != ERROR_NONE) {
      *load->error = shapes[i].error;
      return false;
    }
    if (!shapes[i].flat_hulls) continue;
    import_warn(&load->options, load->scratch,
                "%s: %d of \"hulls\" have no volume, and are left out", shapes[i].source->where,
                shapes[i].flat_hulls);
  }
  return true;
}

// An unorganised cloud's row of pixels has served its turn.
static void forget_view(Frames* frames) {
  frames->views = NULL;
  frames->view_count = 0;
  frames->background.views = NULL;
  for (int i = 0; i < frames->object_count; i++) frames->objects[i].cloud.views = NULL;
}

Loading loading_start(Arena* arena, const char* name, ImportOptions options, Frames* frames,
                      Error* error) {
  return (Loading){
      arena, arena_child(arena), options, frames, error, .manifest = {.name = name, .origin = ""}};
}

Fields loading_fields(const Loading* load, json_t* json) {
  return (Fields){json, load->manifest.name, load->scratch, &load->options, load->error};
}

bool loading_parse(Loading* load, json_t* json) {
  return manifest_parse(load->arena, loading_fields(load, json), &load->manifest, load->frames);
}

bool loading_finish(Loading* load) {
  Frames* frames = load->frames;
  if (!view_files_read(load) || !labels_assign(load) || !load_shapes(load)) return false;
  const Vec3* points = load->view_data[0].points;
  frames->viewpoint = frames->views[0].camera.pose.offset;
  if (points) {
    clouds_from_points(load->arena, load->scratch, points, frames);
  } else {
    clouds_build(load->arena, load->scratch, frames);
  }
  if (!plausibility_check(load)) return false;
  if (points) forget_view(frames);
  return true;
}

bool import_scene(Arena* arena, const char* path, ImportOptions options, Frames* frames,
                  Error* error) {
  Loading load = loading_start(arena, path, options, frames, error);
  load.manifest.origin = path;
  Fields root = loading_fields(&load, NULL);
  bool imported = manifest_open(&root) && loading_parse(&load, root.json) && loading_finish(&load);
  arena_release(load.scratch);
  return imported;
}

static void add_path(Arena* arena, const char* path, Paths* files) {
  if (path) PUSH(arena, *files, arena_format(arena, "%s", path));
}

static void add_sources(const Loading* load, Paths* files) {
  Arena* arena = load->arena;
  int view_count = load->frames->view_count;
  for (int v = 0; v < view_count; v++) {
    const ViewSource* view = &load->manifest.views[v];
    const char* paths[] = {view->depth.path,       view->mask.path, view->color.path,
                           view->ignore_mask.path, view->cloud,     view->intrinsics.path};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) add_path(arena, paths[i], files);
  }
  for (int i = 0; i < load->frames->object_count; i++) {
    const ObjectSource* object = &load->manifest.objects[i];
    for (int v = 0; object->masks && v < view_count; v++) add_path(arena, object->masks[v], files);
    for (int h = 0; h < object->hulls.count; h++) add_path(arena, object->hulls.items[h], files);
    add_path(arena, object->mesh, files);
    if (object->mesh && load->options.reads_colors)
      mesh_companions(load->options.inputs, arena, object->mesh, files);
  }
}

bool import_files(Arena* arena, const char* path, ImportOptions options, Paths* files,
                  Error* error) {
  Frames frames;
  options.warn = NULL;
  Loading load = loading_start(arena, path, options, &frames, error);
  load.manifest.origin = path;
  Fields root = loading_fields(&load, NULL);
  bool is_read = manifest_open(&root) && loading_parse(&load, root.json);
  *files = (Paths){0};
  add_path(arena, path, files);
  if (is_read) add_sources(&load, files);
  arena_release(load.scratch);
  return is_read;
}
