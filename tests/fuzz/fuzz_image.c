// An image, an array, a stack of masks or COCO's JSON, in each role.
#include "fuzz/target.h"
#include "geometry/vec.h"
#include "scene_import/formats/image_file.h"
#include "scene_import/formats/resample.h"
#include "scene_import/limits.h"

const size_t kMostMegabytes = 2 * MAX_UNPACKED_MEGABYTES;

// Of the view that the file belongs to.
enum { WIDTH = 16, HEIGHT = 12, READ_MASKS = 4 };

static void use_image(Arena* arena, ImageRole role, Image* image) {
  expect(image->width > 0 && image->height > 0, "pixels");
  for (int i = 0; role == IMAGE_DEPTH && i < image->width * image->height; i++)
    expect(image->depth[i] >= 0, "no negative depth, and no NaN");
  if (role != IMAGE_DEPTH) image_resample(arena, WIDTH, HEIGHT, image);
}

static void read_as(Arena* arena, const char* path, ImageRole role) {
  const ImageQuery query = {role,      NULL,       WIDTH,       HEIGHT,
                            2 * WIDTH, 2 * HEIGHT, "depth.png", "rgb.png"};
  ImageFile file;
  Image image;
  Error error = {0};
  if (!is_accepted(image_file_read(NULL, arena, path, query, &file, &error), &error)) return;
  if (is_accepted(image_file_single(arena, &file, role, &image, &error), &error))
    use_image(arena, role, &image);
  for (int i = 0; i < imin(file.mask_count, READ_MASKS); i++) {
    if (is_accepted(image_file_mask(arena, &file, i, &image, &error), &error))
      use_image(arena, IMAGE_SILHOUETTE, &image);
  }
}

void fuzz_read(Arena* arena, Bundle files) {
  for (ImageRole role = IMAGE_DEPTH; role <= IMAGE_COLOR; role++)
    read_as(arena, files.items->path, role);
}
