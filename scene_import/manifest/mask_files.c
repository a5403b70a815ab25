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

bool manifest_add_masks(Manifest* manifest, const char* const* masks, int count, Error* error) {
  static const char* const kImages[] = {".png", ".jpg", ".jpeg", ".npy", ".tif", ".tiff", NULL};
  Arena* arena = manifest->arena;
  const char* first = count > 0 ? masks[0] : NULL;
  if (count == 1 && is_folder(first)) {
    Paths files = folder_files(arena, first, kImages);
    masks = files.items;
    count = files.count;
    if (!count)
      return FAIL(error, ERROR_INPUT, "%s holds no images; name the masks' folder", first);
  } else if (count < 1 || (count == 1 && !is_silhouette(arena, first))) {
    manifest->views.items[0].mask.path = first;
    manifest->finds_objects = true;
    return true;
  }
  for (int i = 0; i < count; i++) {
    const char* name = manifest_unique_name(manifest, path_stem(arena, masks[i]));
    manifest_add_object(manifest, name)->masks[0] = masks[i];
  }
  return true;
}
