#include "scene_import/formats/raster.h"

#include <math.h>

#include "scene_import/limits.h"

bool image_check_size(double width, double height, Error* error) {
  if (width < 1 || height < 1)
    return FAIL(error, ERROR_INPUT, "is %.0fx%.0f, which is empty; give an image", width, height);
  if (width * height <= MAX_MEGAPIXELS * 1e6) return true;
  return FAIL(error, ERROR_INPUT, "is %.0fx%.0f, over the limit of %d megapixels; scale it down",
              width, height, MAX_MEGAPIXELS);
}

bool image_check_stack(double count, double width, double height, Error* error) {
  if (count < 1) return FAIL(error, ERROR_INPUT, "holds no masks; give one or more, or no file");
  if (count > MAX_OBJECTS)
    return FAIL(error, ERROR_INPUT, "holds over %d masks; give fewer", MAX_OBJECTS);
  if (count * width * height <= MAX_STACK_MEGAPIXELS * 1e6) return true;
  return FAIL(error, ERROR_INPUT,
              "holds %.0f masks of %.0fx%.0f, over the limit of %d megapixels in all; give fewer "
              "or smaller ones",
              count, width, height, MAX_STACK_MEGAPIXELS);
}

bool image_check_bytes(double bytes, Error* error) {
  if (bytes <= MAX_UNPACKED_MEGABYTES * 1e6) return true;
  return FAIL(error, ERROR_INPUT,
              "unpacks to %.0f MB, over the limit of %d MB; save fewer or smaller images in it",
              bytes / 1e6, MAX_UNPACKED_MEGABYTES);
}

bool sizes_share_aspect(double width, double height, double other_width, double other_height) {
  // Scaled to match on its long side, the larger image is within a pixel of the smaller one.
  return fabs(width * other_height - height * other_width) <
         fmax(fmax(width, height), fmax(other_width, other_height));
}

size_t raster_row_size(const Raster* raster) {
  return (size_t)raster->width * (size_t)raster->channels * number_size(raster->type);
}

Raster raster_layer(const Raster* stack, int index) {
  Raster layer = *stack;
  layer.layers = 1;
  layer.samples =
      (const char*)stack->samples + (size_t)index * (size_t)stack->height * raster_row_size(stack);
  return layer;
}

bool raster_is_grey(const Raster* raster) {
  for (size_t i = 0; raster_color_channels(raster) > 1 && i < raster_pixels(raster); i++) {
    const double red = raster_sample(raster, i, 0);
    for (int c = 1; c < 3; c++) {
      const double other = raster_sample(raster, i, c);
      if (other != red && !(isnan(other) && isnan(red))) return false;
    }
  }
  return true;
}

SampleRange raster_range(const Raster* raster, int first, int end) {
  SampleRange range = {.is_whole = true};
  const bool is_float = number_is_float(raster->type);
  for (size_t i = 0; i < raster_pixels(raster); i++) {
    for (int c = first; c < end; c++) {
      const double value = raster_sample(raster, i, c);
      if (value < range.least) range.least = value;
      if (value > range.most) range.most = value;
      if (is_float && value > floor(value)) range.is_whole = false;
    }
  }
  return range;
}
