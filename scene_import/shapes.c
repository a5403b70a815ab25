#include "scene_import/shapes.h"

#include "core/parallel.h"

// The hulls are taken to be in another frame or unit than the mesh if a corner of their bounding
// box is farther from that of the mesh than this share of its width. It leaves room for CoACD,
// whose hulls are up to 5 mm too large.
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
    if (!shapes[i].flat_hulls) continue;
    import_warn(&load->options, shapes[i].source->where,
                "%d of \"hulls\" have no volume, and are left out", shapes[i].flat_hulls);
  }
  return true;
}
