#include "scene_import/formats/image.h"

#include <float.h>
#include <math.h>

#include "geometry/vec.h"
#include "scene_import/formats/codecs.h"
#include "scene_import/limits.h"

// Cameras write the largest 16-bit value, as they do 0, where they have no reading.
enum { SATURATED_DEPTH = 65535 };

bool image_check_size(double width, double height, Error* error) {
  if (width < 1 || height < 1)
    return FAIL(error, ERROR_INPUT, "is %.0fx%.0f, which is empty; give an image", width, height);
  if (width * height <= MAX_MEGAPIXELS * 1e6) return true;
  return FAIL(error, ERROR_INPUT, "is %.0fx%.0f, over the limit of %d megapixels; scale it down",
              width, height, MAX_MEGAPIXELS);
}

bool label_value(double number, uint16_t* label, Error* error) {
  // An unsigned -1 marks what has no label.
  if (!(number > 0) || number == UINT32_MAX) number = 0;
  if (number > MAX_MASK_ID || number != floor(number)) {
    return FAIL(error, ERROR_INPUT, "holds the label %.10g; number the labels from 0 to %d", number,
                MAX_MASK_ID);
  }
  *label = (uint16_t)number;
  return true;
}

static size_t pixel_count(const Raster* raster) {
  return (size_t)raster->width * (size_t)raster->height;
}

static int color_channels(const Raster* raster) {
  return raster->channels < 3 ? 1 : 3;
}

static double sample(const Raster* raster, size_t pixel, int channel) {
  size_t index = pixel * (size_t)raster->channels + (size_t)channel;
  const uint8_t* bytes = raster->samples;
  if (raster->type == NUMBER_UINT8) return bytes[index];
  return number_at(bytes + index * number_size(raster->type), raster->type, raster->is_swapped);
}

static bool check_grey(const Raster* raster, ImageRole role, Error* error) {
  for (size_t i = 0; color_channels(raster) > 1 && i < pixel_count(raster); i++) {
    double red = sample(raster, i, 0);
    if (red == sample(raster, i, 1) && red == sample(raster, i, 2)) continue;
    return FAIL(error, ERROR_INPUT, "is a colour picture; save %s",
                role == IMAGE_DEPTH ? "the raw depth as a 16-bit grey PNG"
                                    : "one id per pixel, as a grey or palette PNG");
  }
  return true;
}

static void take_depth(Arena* arena, const Raster* raster, Image* image) {
  image->depth = NEW(arena, float, pixel_count(raster));
  image->bits = 8 * (int)number_size(raster->type);
  image->is_float = number_is_float(raster->type);
  for (size_t i = 0; i < pixel_count(raster); i++) {
    double value = sample(raster, i, 0);
    if (value > 0 && value < FLT_MAX && value != SATURATED_DEPTH) image->depth[i] = (float)value;
  }
}

static bool take_labels(Arena* arena, const Raster* raster, Image* image, Error* error) {
  image->values = NEW(arena, uint16_t, pixel_count(raster));
  for (size_t i = 0; i < pixel_count(raster); i++)
    if (!label_value(sample(raster, i, 0), &image->values[i], error)) return false;
  return true;
}

static double brightest(const Raster* raster, size_t pixel, int first, int end) {
  double value = 0;
  for (int c = first; c < end; c++) value = greater(sample(raster, pixel, c), value);
  return value;
}

// The cut is at half the brightest value, for soft edges and for probabilities.
static void take_silhouette(Arena* arena, const Raster* raster, Image* image) {
  int first = 0, end = color_channels(raster);
  for (size_t i = 0; end < raster->channels && i < pixel_count(raster); i++) {
    double alpha = sample(raster, i, end);
    if (alpha == 0 || alpha != sample(raster, 0, end)) first = end++;
  }
  image->is_cutout = first > 0;
  double most = 0;
  for (size_t i = 0; i < pixel_count(raster); i++)
    most = greater(most, brightest(raster, i, first, end));
  image->values = NEW(arena, uint16_t, pixel_count(raster));
  for (size_t i = 0; i < pixel_count(raster); i++) {
    image->values[i] = brightest(raster, i, first, end) > most / 2;
  }
}

static bool take_color(Arena* arena, const Raster* raster, Image* image, Error* error) {
  if (raster->type != NUMBER_UINT8)
    return FAIL(error, ERROR_INPUT, "does not hold 8-bit colours; save it as PNG");
  image->rgb = NEW(arena, uint8_t, 3 * pixel_count(raster));
  for (size_t i = 0; i < pixel_count(raster); i++) {
    for (int c = 0; c < 3; c++)
      image->rgb[3 * i + (size_t)c] = (uint8_t)sample(raster, i, raster->channels < 3 ? 0 : c);
  }
  return true;
}

bool image_from_raster(Arena* arena, const Raster* raster, ImageRole role, Image* image,
                       Error* error) {
  if (!image_check_size(raster->width, raster->height, error)) return false;
  if ((unsigned)raster->type >= NUMBER_TYPES)
    return FAIL(error, ERROR_INPUT, "has an unknown number type; name that of its samples");
  *image = (Image){.width = raster->width, .height = raster->height};
  if (role == IMAGE_COLOR) return take_color(arena, raster, image, error);
  if (role == IMAGE_SILHOUETTE) {
    take_silhouette(arena, raster, image);
    return true;
  }
  if (!check_grey(raster, role, error)) return false;
  if (role == IMAGE_LABELS) return take_labels(arena, raster, image, error);
  take_depth(arena, raster, image);
  return true;
}

static bool decode(Arena* arena, Bytes bytes, ImageRole role, Raster* raster, Error* error) {
  if (bytes_start_with(bytes, "\x89PNG")) return png_decode(arena, bytes, role, raster, error);
  if (bytes_start_with(bytes, "\x93NUMPY")) return npy_decode(arena, bytes, raster, error);
  if (bytes_start_with(bytes, "II") || bytes_start_with(bytes, "MM"))
    return tiff_decode(arena, bytes, raster, error);
  if (!bytes_start_with(bytes, "\xff\xd8"))
    return FAIL(error, ERROR_INPUT, "is not a PNG or JPEG image, a TIFF or an NPY; save it as PNG");
  if (role == IMAGE_DEPTH || role == IMAGE_LABELS) {
    return FAIL(error, ERROR_INPUT,
                "is a JPEG, which alters pixel values; save the original as PNG");
  }
  return jpeg_decode(arena, bytes, raster, error);
}

bool image_decode(Arena* arena, Arena* scratch, Bytes bytes, ImageRole role, Image* image,
                  Error* error) {
  Raster raster;
  return decode(scratch, bytes, role, &raster, error) &&
         image_from_raster(arena, &raster, role, image, error);
}

bool image_read(Inputs* inputs, Arena* arena, Arena* scratch, const char* path, ImageRole role,
                Image* image, Error* error) {
  Bytes bytes;
  return inputs_read(inputs, scratch, path, &bytes, error) &&
         image_decode(arena, scratch, bytes, role, image, error);
}
