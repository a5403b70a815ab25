#include "pipeline/library/entry.h"

#include <string.h>

#include "core/text.h"
#include "mjcf_export/model_shapes.h"
#include "mjcf_export/read_model.h"
#include "pipeline/library/stamps.h"
#include "pipeline/store/cache.h"
#include "pipeline/store/fingerprint.h"
#include "scene_import/library_folder.h"
#include "scene_import/shapes.h"

// As many as a mesh file gets.
enum { MODEL_COLORS = 40000 };
// No camera sees a smaller object, and no larger one is clutter, so its unit is wrong [m].
static const double kLeastWidth = 0.002, kMostWidth = 5;

// ---- Reading

static bool read_model(const LibraryEntry* entry, Arena* arena, Arena* scratch,
                       ObservedObject* object, Error* error) {
  const char* path = entry->source->mesh;
  Model model;
  if (!model_read(scratch, path, &model, error)) return false;
  if (model.body_count > 1) {
    return FAIL(error, ERROR_INPUT, "%s: is a whole scene; give the folder objects/ beside it",
                path);
  }
  const ModelBody* body = model.bodies;
  const Mesh* surface = &body->visual.surface.mesh;
  const MeshArrays arrays = {(const double*)surface->vertices, surface->vertex_count,
                             (const int*)surface->triangles, surface->triangle_count};
  if (!model_body_hulls(arena, body, &object->hulls, &object->hull_count) ||
      !mesh_from_arrays(arena, scratch, &arrays, 1, &object->mesh, error))
    return FAIL(error, ERROR_INPUT, "%s: it is damaged: its body has no solid shape", path);
  object->colors = visual_colors(arena, &body->visual, MODEL_COLORS);
  object->mass = body->mass.mass;
  object->friction = body->friction;
  object->has_friction = true;
  return true;
}

static bool read_object(LibraryEntry* entry, Arena* arena, Arena* scratch, ObservedObject* object) {
  const ObjectSource* source = entry->source;
  Error error = {0};
  *object = (ObservedObject){.is_exact = source->is_exact};
  if (!(is_model_path(source->mesh)
            ? read_model(entry, arena, scratch, object, &error)
            : shape_read(entry->inputs, arena, scratch, source, object, &error))) {
    entry->fault = arena_format(entry->arena, "%s", error.message);
    return false;
  }
  if (source->mass || source->density) {
    object->mass = value_or(source->mass, 0);
    object->density = value_or(source->density, 0);
  }
  object->friction = value_or(source->friction, object->friction);
  object->has_friction |= source->friction != NULL;
  const double width = box_diagonal(box_around(object->mesh.vertices, object->mesh.vertex_count));
  if (width >= kLeastWidth && width <= kMostWidth) return true;
  entry->fault = arena_format(
      entry->arena, "%s: it is %.3g m wide; set \"mesh_unit\" in " LIBRARY_INDEX " (0.001 for mm)",
      source->mesh ? source->mesh : source->where, width);
  return false;
}

// ---- The cache

static bool recall(const LibraryEntry* entry, Arena* arena, Digest key, Bytes* block) {
  return entry->cache && cache_read_block(arena, entry->cache, key, block);
}

static void keep(LibraryEntry* entry, Arena* scratch, Digest key, Bytes block) {
  Error error;
  if (!entry->cache) return;
  if (cache_write_block(scratch, entry->cache, key, block, &error)) {
    entry->is_new = true;
  } else {
    entry->unsaved = arena_format(entry->arena, "%s", error.message);
  }
}

// Of the files that the entry names, as opposed to what they hold. Paths may be relative.
static Digest stamp_key(const LibraryEntry* entry, Arena* scratch, const char* settings) {
  const ObjectSource* source = entry->source;
  const char* here = source->mesh && *source->mesh == '/' ? NULL : path_canonical(scratch, ".");
  Text names = {.arena = scratch};
  text_format(&names, "stamp %s\n%s\n%s", settings, here ? here : "",
              source->mesh ? source->mesh : "");
  for (int h = 0; h < source->hulls.count; h++) text_format(&names, "\n%s", source->hulls.items[h]);
  return fingerprint(scratch, NULL, (Paths){0}, names.data);
}

void entry_identify(LibraryEntry* entry, Arena* scratch) {
  const ObjectSource* source = entry->source;
  const char* settings =
      arena_format(scratch, "template %a %d", value_or(source->mesh_unit, 1), source->hulls.count);
  const bool uses_stamps = entry->cache && !inputs_have_overlay(entry->inputs);
  const Digest stamp = stamp_key(entry, scratch, settings);
  if (uses_stamps && stamp_read(scratch, entry->inputs, entry->cache, stamp, &entry->key)) return;
  Paths files = {0};
  entry_files(entry->inputs, scratch, source, &files);
  Digest status;
  const bool is_settled = files_status(files, &status);
  entry->key = fingerprint(scratch, entry->inputs, files, settings);
  if (uses_stamps && is_settled)
    stamp_write(scratch, entry->cache, stamp, files, status, entry->key);
}

void entry_prepare(LibraryEntry* entry, Arena* scratch) {
  Bytes block;
  if (recall(entry, entry->arena, entry->key, &block) && block.size == sizeof(Template)) {
    entry->shape = (const Template*)block.data;
    return;
  }
  ObservedObject object;
  if (!read_object(entry, scratch, arena_child(scratch), &object)) return;
  Template* shape = NEW(entry->arena, Template, 1);
  template_build(scratch, &object.mesh, &object.colors, shape);
  entry->shape = shape;
  keep(entry, scratch, entry->key, (Bytes){(const char*)shape, sizeof *shape});
}

// ---- Hulls, which are stored as their vertices, with a NaN after those of each

static Bytes pack_hulls(Arena* arena, Hulls hulls) {
  LIST(Vec3) points = {0};
  for (const Hull* hull = hulls.items; hull < hulls.items + hulls.count; hull++) {
    for (int i = 0; i < hull->vertex_count; i++) PUSH(arena, points, hull->vertices[i]);
    PUSH(arena, points, vec3(NAN, 0, 0));
  }
  return (Bytes){(const char*)points.items, (size_t)points.count * sizeof(Vec3)};
}

static Hulls unpack_hulls(Arena* arena, Bytes block) {
  const Vec3* points = (const Vec3*)block.data;
  Hulls hulls = {0};
  for (int first = 0, end = 0; end < (int)(block.size / sizeof(Vec3)); end++) {
    if (!isnan(points[end].x)) continue;
    Hull hull;
    if (hull_build(arena, points + first, end - first, &hull)) PUSH(arena, hulls, hull);
    first = end + 1;
  }
  return hulls;
}

// New hulls are unpacked too, so that a fit is the same with the cache and without.
static Hulls made_hulls(LibraryEntry* entry, Arena* scratch, const Mesh* mesh, int max_hulls,
                        double tolerance) {
  const char* settings = arena_format(scratch, "hulls %d %a", max_hulls, tolerance);
  const Digest key = digest_add(entry->key, settings, strlen(settings));
  Bytes block;
  if (!recall(entry, scratch, key, &block)) {
    block = pack_hulls(scratch, template_hulls(scratch, mesh, max_hulls, tolerance));
    if (block.size) keep(entry, scratch, key, block);
  }
  return unpack_hulls(entry->arena, block);
}

void entry_load(LibraryEntry* entry, Arena* scratch, int max_hulls, double tolerance) {
  ObservedObject* object = NEW(entry->arena, ObservedObject, 1);
  if (!read_object(entry, entry->arena, scratch, object)) return;
  entry->object = object;
  if (object->hull_count) return;
  const Hulls hulls = made_hulls(entry, scratch, &object->mesh, max_hulls, tolerance);
  object->hulls = hulls.items;
  object->hull_count = hulls.count;
  entry->has_made_hulls = true;
}
