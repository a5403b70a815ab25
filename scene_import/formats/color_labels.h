// Label images in which each colour is an object.
#ifndef ATREST_SCENE_IMPORT_FORMATS_COLOR_LABELS_H_
#define ATREST_SCENE_IMPORT_FORMATS_COLOR_LABELS_H_

#include "scene_import/formats/image.h"

/// Fills the image's values and colours from three or four channels. The background is 0, and the
/// other colours count from 1 in the order of color_rank. Blended edges go to the nearer colour.
bool color_labels(Arena* arena, const Raster* raster, Image* image, Error* error);

/// R + 256 G + 65536 B of 0xRRGGBB, as in COCO's panoptic images: red, green and blue ascend. It is
/// its own inverse.
static inline uint32_t color_rank(uint32_t rgb) {
  return (rgb & 0xff) << 16 | (rgb & 0xff00) | (rgb >> 16 & 0xff);
}

#endif  // ATREST_SCENE_IMPORT_FORMATS_COLOR_LABELS_H_
