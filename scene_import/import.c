#include "scene_import/import.h"

#include "core/parallel.h"
#include "scene_import/clouds.h"
#include "scene_import/image.h"
#include "scene_import/manifest.h"
#include "scene_import/mesh_file.h"
#include "scene_import/plausibility.h"

// Cameras write the largest 16-bit value, as they do 0, where they have no reading.
enum { SATURATED_DEPTH = 65535 };
// How many of a mask's values a message lists.
enum { LISTED_IDS = 12 };

// A file to read on any thread, with memory and an error of its own.
typedef struct {
  const char *where, *field, *path;
  Arena* arena;
  Image* image;  // the result, unless that is a mesh
  ImageRole role;
  Mesh* mesh;
  double mesh_unit;
  Error error;
} Load;

typedef struct {
  Image depth, mask, color;
} ViewImages;

typedef struct {
  Arena *arena, *scratch;
  ImportOptions options;
  Manifest manifest;
  Observation* observation;
  ViewImages* images;
  Error* error;
} Import;

// ---- Files

static void run_load(void* context, int index, Arena* scratch) {
  Load* load = (Load*)context + index;
  if (!load->path) return;
  bool loaded =
      load->mesh
          ? mesh_read(load->arena, scratch, load->path, load->mesh_unit, load->mesh, &load->error)
          : image_read(load->arena, scratch, load->path, load->role, load->image, &load->error);
  if (!loaded) error_prefix(&load->error, "%s: \"%s\": %s: ", load->where, load->field, load->path);
}

// Colour is kept as it is read; depth and labels are converted later.
static Load image_load(Import* import, const char* where, const char* field, const char* path,
                       ImageRole role, Image* image) {
  Arena* arena = arena_child(role == IMAGE_COLOR ? import->arena : import->scratch);
  return (Load){where, field, path, arena, .image = image, .role = role};
}

// Reports the first failure in the manifest's order, whatever the threads did.
static bool load_files(Import* import) {
  Observation* observation = import->observation;
  Load* loads = NEW(import->scratch, Load, 3 * observation->view_count + observation->object_count);
  int count = 0;
  import->images = NEW(import->scratch, ViewImages, observation->view_count);
  for (int v = 0; v < observation->view_count; v++) {
    ViewSource view = import->manifest.views[v];
    ViewImages* images = &import->images[v];
    loads[count++] =
        image_load(import, view.where, "depth", view.depth, IMAGE_DEPTH, &images->depth);
    loads[count++] = image_load(import, view.where, "mask", view.mask, IMAGE_LABELS, &images->mask);
    loads[count++] =
        image_load(import, view.where, "color", view.color, IMAGE_COLOR, &images->color);
  }
  for (int i = 0; i < observation->object_count; i++) {
    ObjectSource object = import->manifest.objects[i];
    loads[count++] = (Load){object.where,
                            "mesh",
                            object.mesh,
                            arena_child(import->arena),
                            .mesh = &observation->objects[i].mesh,
                            .mesh_unit = object.mesh_unit};
  }
  parallel_for(import->options.threads, count, run_load, loads);
  for (int i = 0; i < count; i++) {
    if (loads[i].error.kind == ERROR_NONE) continue;
    *import->error = loads[i].error;
    return false;
  }
  return true;
}

// ---- Views

static bool check_same_size(const ViewSource* source, const char* field, const char* path,
                            Image image, Image depth, Error* error) {
  if (!path || (image.width == depth.width && image.height == depth.height)) return true;
  return FAIL(error, ERROR_INPUT,
              "%s: \"%s\": %s is %dx%d but the depth is %dx%d; align it with the depth image",
              source->where, field, path, image.width, image.height, depth.width, depth.height);
}

static bool check_sizes(Import* import, int v) {
  const ViewSource* source = &import->manifest.views[v];
  const Camera* camera = &import->observation->views[v].camera;
  ViewImages images = import->images[v];
  Error* error = import->error;
  if (!check_same_size(source, "mask", source->mask, images.mask, images.depth, error) ||
      !check_same_size(source, "color", source->color, images.color, images.depth, error)) {
    return false;
  }
  // A crop may leave the principal point outside the image, so this is no error.
  bool is_inside = camera->cx >= 0 && camera->cx < images.depth.width - 1 && camera->cy >= 0 &&
                   camera->cy < images.depth.height - 1;
  if (!is_inside && import->options.warn) {
    import->options.warn(
        import->options.user,
        arena_format(import->scratch,
                     "%s: \"intrinsics\": cx, cy = %g, %g lies outside the %dx%d image; are they "
                     "those of another resolution?",
                     source->where, camera->cx, camera->cy, images.depth.width,
                     images.depth.height));
  }
  return true;
}

// `labels` maps a mask's values to objects; those that occur are marked in `seen`.
static void fill_view(Import* import, int v, const int16_t* labels, bool* seen) {
  View* view = &import->observation->views[v];
  ViewImages images = import->images[v];
  size_t count = (size_t)images.depth.width * (size_t)images.depth.height;
  double unit = import->manifest.views[v].depth_unit;
  view->camera.width = images.depth.width;
  view->camera.height = images.depth.height;
  view->color = images.color.rgb;
  view->depth = NEW(import->arena, float, count);
  view->label = NEW(import->arena, int16_t, count);
  for (size_t i = 0; i < count; i++) {
    uint16_t raw = images.depth.values[i];
    view->depth[i] = raw == SATURATED_DEPTH ? 0 : (float)(raw * unit);
    view->label[i] = labels[images.mask.values[i]];
    seen[images.mask.values[i]] = true;
  }
}

// The marked values but 0, as "1, 2, 5"; NULL if there are none.
static const char* list_ids(Arena* arena, const bool* marked) {
  const char* list = NULL;
  for (int id = 1, count = 0; id <= MAX_MASK_ID; id++) {
    if (!marked[id]) continue;
    if (count++ == LISTED_IDS) return arena_format(arena, "%s, ...", list);
    list = list ? arena_format(arena, "%s, %d", list, id) : arena_format(arena, "%d", id);
  }
  return list;
}

// Fails on an id that no mask holds, and warns of values that no object claims.
static bool check_ids(Import* import, bool* seen) {
  const Manifest* manifest = &import->manifest;
  int count = import->observation->object_count;
  for (int i = 0; i < count; i++) {
    if (seen[manifest->objects[i].mask_id]) continue;
    const char* held = list_ids(import->scratch, seen);
    return FAIL(import->error, ERROR_INPUT,
                "%s: \"mask_id\" %d is not in %s%s, where the values are %s; correct the id or "
                "remove the object",
                manifest->objects[i].where, manifest->objects[i].mask_id, manifest->views[0].mask,
                import->observation->view_count > 1 ? " or the other masks" : "",
                held ? held : "all 0");
  }
  for (int i = 0; i < count; i++) seen[manifest->objects[i].mask_id] = false;
  const char* unclaimed = list_ids(import->scratch, seen);
  if (unclaimed && import->options.warn) {
    import->options.warn(
        import->options.user,
        arena_format(import->scratch, "%s: no object has the \"mask_id\" %s; taken as background",
                     manifest->path, unclaimed));
  }
  return true;
}

static bool build_views(Import* import) {
  int16_t* labels = NEW(import->scratch, int16_t, MAX_MASK_ID + 1);
  bool* seen = NEW(import->scratch, bool, MAX_MASK_ID + 1);
  for (int id = 0; id <= MAX_MASK_ID; id++) labels[id] = LABEL_BACKGROUND;
  for (int i = 0; i < import->observation->object_count; i++) {
    labels[import->manifest.objects[i].mask_id] = (int16_t)i;
  }
  for (int v = 0; v < import->observation->view_count; v++) {
    if (!check_sizes(import, v)) return false;
    fill_view(import, v, labels, seen);
  }
  return check_ids(import, seen);
}

static bool build_clouds(Import* import) {
  clouds_build(import->arena, import->scratch, import->observation);
  for (int i = 0; i < import->observation->object_count; i++) {
    if (import->observation->objects[i].cloud.count) continue;
    return FAIL(import->error, ERROR_INPUT,
                "%s: no pixel of \"mask_id\" %d has a valid depth in %s; add a view that measures "
                "it, or remove the object",
                import->manifest.objects[i].where, import->manifest.objects[i].mask_id,
                import->observation->view_count > 1 ? "any view" : import->manifest.views[0].depth);
  }
  return true;
}

bool import_scene(Arena* arena, const char* path, ImportOptions options, Observation* observation,
                  Error* error) {
  Import import = {arena, arena_child(arena), options, .observation = observation, .error = error};
  bool imported =
      manifest_read(arena, import.scratch, path, &options, &import.manifest, observation, error) &&
      load_files(&import) && build_views(&import) && build_clouds(&import) &&
      plausibility_check(import.scratch, &import.manifest, observation, error);
  arena_release(import.scratch);
  return imported;
}
