#include "scene_import/shapes.h"

#include "core/parallel.h"
#include "scene_import/checks/hulls.h"
#include "scene_import/formats/mesh_scene.h"

// Hulls that leave this share of their mesh's surface well outside them get a warning.
static const double kLeastWarnedShare = 0.05;

// An object's files, to read on any thread, with memory and an error of its own.
typedef struct {
  const ObjectSource* source;
  ObservedObject* object;
  bool reads_colors;
  Inputs* inputs;
  Arena* arena;
  int flat_hulls;
  double uncovered_share;
  Error error;
} ShapeLoad;

static bool load_mesh(ShapeLoad* load, Arena* scratch) {
  const ObjectSource* source = load->source;
  Mesh* mesh = &load->object->mesh;
  ColorSamples* colors = load->reads_colors ? &load->object->colors : NULL;
  const double unit = value_or(source->mesh_unit, 1);
  bool is_read =
      source->mesh_arrays.vertices
          ? mesh_from_arrays(load->arena, scratch, &source->mesh_arrays, unit, mesh, &load->error)
          : mesh_read_colored(load->inputs, load->arena, scratch, source->mesh, unit, mesh, colors,
                              &load->error);
  if (!is_read) error_prefix(&load->error, "%s: ", source->mesh);
  if (!is_read && *source->where) error_prefix(&load->error, "%s: \"mesh\": ", source->where);
  return is_read;
}

static bool load_hulls(ShapeLoad* load, Arena* scratch) {
  const ObjectSource* source = load->source;
  GivenHulls given = {0};
  for (int i = 0; i < source->hulls.count; i++) {
    const char* path = source->hulls.items[i];
    if (hulls_read(load->inputs, load->arena, scratch, path, value_or(source->mesh_unit, 1), &given,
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
  if (!source->mesh) {
    object->mesh = hulls_mesh(load->arena, object->hulls, object->hull_count);
    return true;
  }
  if (hulls_check(scratch, &object->mesh, object->hulls, object->hull_count, &load->uncovered_share,
                  &load->error))
    return true;
  error_locate(&load->error, source->where);
  return false;
}

static void load_shape(void* context, int index, Arena* scratch) {
  ShapeLoad* load = (ShapeLoad*)context + index;
  if (load->source->mesh && !load_mesh(load, scratch)) return;
  if (load->source->hulls.count) load_hulls(load, scratch);
}

bool shape_read(Inputs* inputs, Arena* arena, Arena* scratch, const ObjectSource* source,
                ObservedObject* object, Error* error) {
  ShapeLoad load = {source, object, true, inputs, .arena = arena};
  load_shape(&load, 0, scratch);
  if (load.error.kind != ERROR_NONE) *error = load.error;
  return load.error.kind == ERROR_NONE;
}

bool shapes_read(Loading* load) {
  int count = load->frames->object_count;
  ShapeLoad* shapes = NEW(load->scratch, ShapeLoad, count);
  for (int i = 0; i < count; i++) {
    shapes[i] = (ShapeLoad){&load->manifest->objects.items[i], &load->frames->objects[i],
                            load->options.reads_colors, load->options.inputs,
                            .arena = arena_child(load->arena)};
  }
  parallel_for(load->options.threads, count, load_shape, shapes);
  for (int i = 0; i < count; i++) {
    if (shapes[i].error.kind != ERROR_NONE) {
      *load->error = shapes[i].error;
      return false;
    }
    if (shapes[i].uncovered_share >= kLeastWarnedShare) {
      import_warn(&load->options, shapes[i].source->where,
                  "%.0f%% of the surface of \"mesh\" lies well outside \"hulls\"; are they all "
                  "there, and those of this mesh?",
                  100 * shapes[i].uncovered_share);
    }
    if (!shapes[i].flat_hulls) continue;
    import_warn(&load->options, shapes[i].source->where,
                "%d of \"hulls\" have no volume, and are left out", shapes[i].flat_hulls);
  }
  return true;
}

void shape_files(Inputs* inputs, Arena* arena, const ObjectSource* source, bool with_colors,
                 Paths* files) {
  for (int h = 0; h < source->hulls.count; h++) {
    PUSH(arena, *files, source->hulls.items[h]);
    mesh_companions(inputs, arena, source->hulls.items[h], false, files);
  }
  if (!source->mesh) return;
  PUSH(arena, *files, source->mesh);
  mesh_companions(inputs, arena, source->mesh, with_colors, files);
}
