// Which value of a label image is its background. That is 0 by convention, but a quantiser orders
// a palette as it likes, and some programs number their objects from 0.
#ifndef ATREST_SCENE_IMPORT_FORMATS_BACKGROUND_H_
#define ATREST_SCENE_IMPORT_FORMATS_BACKGROUND_H_

#include "scene_import/formats/image.h"

/// The value of over half of the pixels on the image's border, or -1.
int border_majority(const Image* image);

bool touches_border(const Image* image, int value);

/// If 0 is an object and another value the background, exchanges the two and sets `zero_label`.
/// `image` holds the values of `raster`, with MAX_MASK_ID for negative ones.
void background_to_zero(const Raster* raster, Image* image);

/// As 0xRRGGBB.
static inline uint32_t palette_color(const Palette* palette, int index) {
  const uint8_t* entry = palette->entries[index];
  return (uint32_t)(entry[0] << 16 | entry[1] << 8 | entry[2]);
}

#endif  // ATREST_SCENE_IMPORT_FORMATS_BACKGROUND_H_
