#include "scene_import/manifest/mask_files.h"

#include "scene_import/formats/image_file.h"

// Whether it is one image, with an alpha that varies.
static bool is_cutout(Arena* arena, const char* path, ImageRole role, ImageFile* file) {
  Image image;
  Error ignored;
  return image_file_read(NULL, arena, path, (ImageQuery){.role = role}, file, &ignored) &&
         !file->mask_count &&
         image_from_raster(arena, &file->raster, IMAGE_SILHOUETTE, &image, &ignored) &&
         image.is_cutout;
}

// Whether the file is one object that is cut out of a picture by its alpha, and no label image.
static bool is_silhouette(Arena* arena, const char* path) {
  Arena* scratch = arena_child(arena);
  ImageFile file;
  Image labels;
  // As colour, a large file of many masks is turned down by its header. The labels' colours count
  // the background too.
  const bool is_one =
      is_cutout(scratch, path, IMAGE_COLOR, &file) &&
      is_cutout(scratch, path, IMAGE_LABELS, &file) &&
      (!image_from_raster(scratch, &file.raster, IMAGE_LABELS, &labels, &(Error){0}) ||
       (labels.colors.are_numbered && labels.colors.count <= 2));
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
