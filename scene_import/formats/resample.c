#include "scene_import/formats/resample.h"

#include <math.h>

static size_t source_pixel(int pixel, int size, int source_size) {
  return (2 * (size_t)pixel + 1) * (size_t)source_size / (2 * (size_t)size);
}

static uint16_t* resample_values(Arena* arena, int width, int height, const Image* image) {
  uint16_t *values = arena_alloc(arena, (size_t)height, (size_t)width * sizeof *values),
           *to = values;
  for (int v = 0; v < height; v++) {
    const uint16_t* row =
        image->values + source_pixel(v, height, image->height) * (size_t)image->width;
    for (int u = 0; u < width; u++) *to++ = row[source_pixel(u, width, image->width)];
  }
  return values;
}

// A box filter as wide as a pixel of the coarser image. It averages areas when shrinking, and
// interpolates linearly when enlarging. In the source's pixels, whose edges are at whole numbers.
typedef struct {
  double low, high;
} Footprint;

static Footprint footprint(int pixel, int size, int source_size) {
  const double ratio = (double)source_size / size, centre = (pixel + 0.5) * ratio,
               half = fmax(ratio, 1) / 2;
  return (Footprint){fmax(centre - half, 0), fmin(centre + half, source_size)};
}

static double weight(Footprint box, int pixel) {
  return (fmin(box.high, pixel + 1) - fmax(box.low, pixel)) / (box.high - box.low);
}

static void average(const Image* image, Footprint across, Footprint down, uint8_t* rgb) {
  double sums[3] = {0};
  for (int v = (int)down.low; v < down.high; v++) {
    for (int u = (int)across.low; u < across.high; u++) {
      const double share = weight(down, v) * weight(across, u);
      for (int c = 0; c < 3; c++) sums[c] += share * image->rgb[3 * (v * image->width + u) + c];
    }
  }
  for (int c = 0; c < 3; c++) rgb[c] = (uint8_t)lround(sums[c]);
}

static uint8_t* resample_color(Arena* arena, int width, int height, const Image* image) {
  uint8_t* rgb = arena_alloc(arena, (size_t)height, 3 * (size_t)width);
  for (int v = 0; v < height; v++) {
    const Footprint down = footprint(v, height, image->height);
    for (int u = 0; u < width; u++)
      average(image, footprint(u, width, image->width), down, rgb + 3 * (v * width + u));
  }
  return rgb;
}

void image_resample(Arena* arena, int width, int height, Image* image) {
  if (image->width == width && image->height == height) return;
  if (image->values) image->values = resample_values(arena, width, height, image);
  if (image->rgb) image->rgb = resample_color(arena, width, height, image);
  image->width = width;
  image->height = height;
}

void flip_rows(void* pixels, int width, int height, size_t size) {
  const size_t row = (size_t)width * size;
  for (int v = 0; pixels && v < height / 2; v++) {
    char *upper = (char*)pixels + (size_t)v * row,
         *lower = (char*)pixels + (size_t)(height - 1 - v) * row;
    for (size_t i = 0; i < row; i++) {
      const char kept = upper[i];
      upper[i] = lower[i];
      lower[i] = kept;
    }
  }
}
