#include "scene_import/manifest/mask_files.h"

// Whether the file is one object that is cut out of a picture by its alpha, and no label image.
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

void manifest_add_masks(Manifest* manifest, const char* const* masks, int count) {
  ViewSource* view = &manifest->views.items[0];
  manifest->finds_objects = true;
  if (count == 1 && !is_silhouette(manifest->arena, masks[0])) {
    view->mask.path = masks[0];  // a label image, or a folder
    return;
  }
  for (int i = 0; i < count; i++) PUSH(manifest->arena, view->proposals, masks[i]);
}
