#include "scene_import/formats/background.h"

#include "scene_import/limits.h"

static int border_length(const Image* image) {
  return 2 * (image->width + image->height);
}

// Along the top and bottom rows, and then the sides. Corners count twice.
static int border_value(const Image* image, int index) {
  const int width = image->width, step = index / 2, is_far = index % 2;
  return image->values[step < width ? is_far * (image->height - 1) * width + step
                                    : (step - width) * width + is_far * (width - 1)];
}

static int border_count(const Image* image, int value) {
  int count = 0;
  for (int i = 0; i < border_length(image); i++) count += border_value(image, i) == value;
  return count;
}

// Boyer and Moore's vote.
int border_majority(const Image* image) {
  int leader = 0, lead = 0;
  for (int i = 0; i < border_length(image); i++) {
    if (!lead) leader = border_value(image, i);
    lead += border_value(image, i) == leader ? 1 : -1;
  }
  return 2 * border_count(image, leader) > border_length(image) ? leader : -1;
}

bool touches_border(const Image* image, int value) {
  return border_count(image, value) > 0;
}

// Whether the pixels of 0 lie in `outer` as an object does. Outlines and holes are too thin, and a
// table within a blanked frame has the other labels around it and not beside it.
static bool is_zero_an_island(const Image* image, int outer) {
  const int width = image->width, count = width * image->height;
  int area = 0, outline = 0, beside_zero = 0, beside_outer = 0;
  for (int i = 0; i + width < count; i++) {
    area += !image->values[i];
    for (int way = 0; way < 2; way++) {
      const int a = image->values[i], b = image->values[i + (way ? width : 1)];
      if (a == b) continue;
      const bool has_zero = !a || !b, has_outer = a == outer || b == outer;
      outline += has_zero;
      beside_zero += has_zero && !has_outer;
      beside_outer += has_outer && !has_zero;
    }
  }
  return area > outline && beside_outer >= beside_zero && !touches_border(image, 0);
}

static bool is_blank_entry(const Palette* palette, int index) {
  return !palette_color(palette, index) || !palette->entries[index][3];
}

static bool is_background(const Raster* raster, const Image* image, int outer) {
  const Palette* palette = raster->palette;
  if (!palette) {
    const int white = raster->bits ? (1 << raster->bits) - 1 : UINT8_MAX;
    return (outer == white || outer == MAX_MASK_ID) && is_zero_an_island(image, outer);
  }
  if (!palette->entries[0][3]) return false;
  const bool is_zero_black = !palette_color(palette, 0);
  if (is_blank_entry(palette, outer) && !is_zero_black) return true;
  const bool is_plain = palette_color(palette, outer) == 0xffffff || !palette->entries[outer][3];
  return (is_plain || !is_zero_black) && is_zero_an_island(image, outer);
}

void background_to_zero(const Raster* raster, Image* image) {
  const int outer = border_majority(image);
  bool shows_zero = false;
  for (size_t i = 0; i < raster_pixels(raster); i++) shows_zero |= !image->values[i];
  if (outer <= 0 || !shows_zero || !is_background(raster, image, outer)) return;
  image->zero_label = outer;
  for (size_t i = 0; i < raster_pixels(raster); i++) {
    const int value = image->values[i];
    if (!value || value == outer) image->values[i] = (uint16_t)(outer - value);
  }
}
