#include "scene_import/manifest/mask_files.h"

#include "scene_import/formats/image_file.h"

// Whether the file is one object that is cut out of a picture by its alpha, and no label image.
static bool is_silhouette(Arena* arena, const char* path) {
  Arena* scratch = arena_child(arena);
  ImageFile file;
  Image image;
  Error ignored;
  const bool is_cutout =
      image_file_read(NULL, scratch, path, (ImageQuery){.role = IMAGE_LABELS}, &file, &ignored) &&
      !file.mask_count &&
      image_from_raster(scratch, &file.raster, IMAGE_SILHOUETTE, &image, &ignored) &&
      image.is_cutout;
  // The colours count the background too.
  const bool is_one =
      is_cutout && (!image_from_raster(scratch, &file.raster, IMAGE_LABELS, &image, &ignored) ||
                    (image.colors.are_numbered && image.colors.count <= 2));
  arena_release(scratch);
  return is_one;
}

void manifest_add_masks(Manifest* manifest, const char* const* masks, int count) {
  ViewSource* view = &manifest->views.items[0];
  manifest->finds_objects = true;
  if (count == 1 && !is_silhouette(manifest->arena, masks[0])) {
    view->mask.path = masks[0];  // a label image, a file of masks, or a folder
    return;
  }
  for (int i = 0; i < count; i++) PUSH(manifest->arena, view->proposals, masks[i]);
}
