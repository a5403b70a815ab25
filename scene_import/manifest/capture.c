// The files become a manifest, and messages about its fields are reworded for the command's flags.
#include "scene_import/manifest/capture.h"

#include <string.h>

#include "scene_import/loading.h"
#include "scene_import/manifest/json_build.h"

// Where reworded warnings go.
typedef struct {
  Arena* arena;
  ImportOptions options;
} Listener;

static const char* reword(Arena* arena, const char* message) {
  static const char* const kWords[][2] = {
      {"capture: views[0]: ", ""},
      {"capture: ", ""},
      {"\"cloud\": ", ""},
      {"\"cloud\"", "cloud"},
      {"\"depth_unit\":", "--depth-unit"},
      {"\"depth_unit\"", "--depth-unit"},
      {"\"depth\"", "--depth"},
      {"\"mask\"", "--mask"},
      {"\"color\"", "--color"},
      {"\"intrinsics\"", "--intrinsics"},
      {"\"ignore\"", "--ignore"},
      {"\"background\"", "--background"},
      {"\"group_labels\"", "--group-labels"},
      {"\"mask_id\"", "label"},
  };
  for (size_t i = 0; i < sizeof kWords / sizeof *kWords; i++) {
    const char* at = strstr(message, kWords[i][0]);
    if (!at) continue;
    message = arena_format(arena, "%.*s%s%s", (int)(at - message), message, kWords[i][1],
                           at + strlen(kWords[i][0]));
  }
  return message;
}

static void pass_warning(void* user, const char* message) {
  const Listener* listener = user;
  import_warn(&listener->options, listener->arena, "%s", reword(listener->arena, message));
}

bool is_cloud_path(const char* path) {
  return path_has_extension(path, ".pcd") || path_has_extension(path, ".ply");
}

// Whether the file is one object cut out of a picture by its alpha, not a label image.
static bool is_silhouette(Arena* arena, const char* path) {
  Arena* scratch = arena_child(arena);
  Image labels, silhouette;
  Error ignored;
  bool is_one = false;
  if (image_read(NULL, scratch, scratch, path, IMAGE_SILHOUETTE, &silhouette, &ignored)) {
    is_one = silhouette.is_cutout &&
             !image_read(NULL, scratch, scratch, path, IMAGE_LABELS, &labels, &ignored);
  }
  arena_release(scratch);
  return is_one;
}

static bool add_masks(Arena* arena, const Capture* capture, json_t* manifest, json_t* view,
                      Error* error) {
  static const char* const kImages[] = {".png", ".jpg", ".jpeg", ".npy", ".tif", ".tiff", NULL};
  const char* first = capture->mask_count > 0 ? capture->masks[0] : NULL;
  const char* const* masks = capture->masks;
  int count = capture->mask_count;
  if (count == 1 && is_folder(first)) {
    Paths files = folder_files(arena, first, kImages);
    masks = files.items;
    count = files.count;
    if (!count)
      return FAIL(error, ERROR_INPUT, "%s holds no images; name the masks' folder", first);
  } else if (count < 1 || (count == 1 && !is_silhouette(arena, first))) {
    json_put(view, "mask", json_text(first));
    json_put(manifest, "objects", json_text("auto"));
    return true;
  }
  for (int i = 0; i < count; i++) {
    json_t* object = json_add_entry(manifest, "objects");
    json_put(object, "name",
             json_text(json_unique_name(arena, manifest, path_stem(arena, masks[i]))));
    json_put(object, "mask", json_text(masks[i]));
  }
  return true;
}

static bool load_capture(Loading* load, const Capture* capture) {
  json_t *manifest = json_manifest(load->scratch), *view = json_add_entry(manifest, "views");
  json_put(view, "depth", json_text(capture->depth));
  json_put(view, "intrinsics", json_text(capture->intrinsics));
  json_put(view, "color", json_text(capture->color));
  json_put(view, "cloud", json_text(capture->cloud));
  json_put(view, "ignore", json_text(capture->ignore));
  json_put(view, "background", json_text(capture->background));
  if (capture->depth_unit != 0) json_put(view, "depth_unit", json_any_number(capture->depth_unit));
  if (capture->group_labels)
    json_put(manifest, "group_labels", json_integer(capture->group_labels));
  return add_masks(load->scratch, capture, manifest, view, load->error) &&
         loading_parse(load, manifest) && loading_finish(load);
}

bool import_capture(Arena* arena, const Capture* capture, ImportOptions options, Frames* frames,
                    Error* error) {
  Loading load = loading_start(arena, "capture", options, frames, error);
  Listener listener = {load.scratch, options};
  load.options.warn = pass_warning;
  load.options.user = &listener;
  load.manifest.guesses_unit = load.manifest.drops_unseen = true;
  bool imported = load_capture(&load, capture);
  if (!imported) {
    error_set(error, error->kind, "%s",
              reword(load.scratch, arena_format(load.scratch, "%s", error->message)));
  }
  arena_release(load.scratch);
  return imported;
}
