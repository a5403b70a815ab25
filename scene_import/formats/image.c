#include "scene_import/formats/image.h"

#include <math.h>
#include <string.h>

#include "geometry/vec.h"
#include "scene_import/formats/background.h"
#include "scene_import/formats/color_labels.h"
#include "scene_import/formats/image_file.h"
#include "scene_import/limits.h"

// Where there is no reading, cameras write the largest 16-bit value, as they do 0. Renderers write
// the largest half float, or 1e10 and more.
static const double kSaturatedDepth = 65535, kLargestHalf = 65504, kSkyDepth = 1e9;

// An unsigned -1 marks what has no label, too.
static bool is_negative(double number) {
  return number < 0 || number == UINT32_MAX;
}

bool label_value(double number, uint16_t* label, Error* error) {
  if (isnan(number) || is_negative(number)) number = 0;
  if (number > MAX_MASK_ID || number != (int)number) {
    return FAIL(error, ERROR_INPUT, "holds the label %.10g; number the labels from 0 to %d", number,
                MAX_MASK_ID);
  }
  *label = (uint16_t)number;
  return true;
}

static Raster expand_palette(Arena* arena, const Raster* indexed) {
  uint8_t* samples = arena_alloc(arena, raster_pixels(indexed), 4);
  for (size_t i = 0; i < raster_pixels(indexed); i++)
    memcpy(samples + 4 * i, indexed->palette->entries[(int)raster_sample(indexed, i, 0)], 4);
  return (Raster){indexed->width, indexed->height, 4, NUMBER_UINT8, .samples = samples};
}

// ---- Depth and colour

// A renderer may write depth to the red channel alone.
static bool is_red_alone(const Raster* raster) {
  const SampleRange others = raster_range(raster, 1, 3);
  return number_is_float(raster->type) && others.least == others.most;
}

static bool take_depth(Arena* arena, const Raster* raster, Image* image, Error* error) {
  if (!raster_is_grey(raster) && !is_red_alone(raster)) {
    return FAIL(error, ERROR_INPUT,
                "is a colour picture, such as a colour-mapped preview, and holds no distances; "
                "save the raw depth as a 16-bit grey PNG, or as floats in an NPY or EXR");
  }
  image->depth = NEW(arena, float, raster_pixels(raster));
  image->bits = raster->bits ? raster->bits : 8 * (int)number_size(raster->type);
  image->is_float = number_is_float(raster->type);
  const double saturated = raster->type == NUMBER_FLOAT16 ? kLargestHalf : kSaturatedDepth;
  for (size_t i = 0; i < raster_pixels(raster); i++) {
    double value = raster_sample(raster, i, 0);
    if (value > 0 && value < kSkyDepth && value != saturated) image->depth[i] = (float)value;
  }
  return true;
}

static bool take_color(Arena* arena, const Raster* raster, Image* image, Error* error) {
  if (raster->type != NUMBER_UINT8)
    return FAIL(error, ERROR_INPUT, "does not hold 8-bit colours; save it as PNG");
  const int gain = raster->bits ? UINT8_MAX / ((1 << raster->bits) - 1) : 1;
  const uint8_t* samples = raster->samples;
  const size_t count = raster_pixels(raster), channels = (size_t)raster->channels;
  uint8_t* rgb = image->rgb = NEW_UNSET(arena, uint8_t, 3 * count);
  if (channels == 3 && gain == 1) {
    memcpy(rgb, samples, 3 * count);
    return true;
  }
  for (size_t i = 0; i < count; i++) {
    for (size_t c = 0; c < 3; c++)
      rgb[3 * i + c] = (uint8_t)(gain * samples[i * channels + (channels < 3 ? 0 : c)]);
  }
  return true;
}

// ---- Labels

static bool take_labels(Arena* arena, const Raster* raster, Image* image, Error* error) {
  if (!raster_is_grey(raster)) return color_labels(arena, raster, image, error);
  uint16_t* values = image->values = NEW(arena, uint16_t, raster_pixels(raster));
  bool has_negatives = false;
  for (size_t i = 0; i < raster_pixels(raster); i++) {
    const double number = raster_sample(raster, i, 0);
    if (!label_value(number, &values[i], error)) return false;
    has_negatives |= is_negative(number);
  }
  // Until the background is known, negative values are told from 0 by their place in 16 bits.
  for (size_t i = 0; has_negatives && i < raster_pixels(raster); i++)
    if (is_negative(raster_sample(raster, i, 0))) values[i] = MAX_MASK_ID;
  background_to_zero(raster, image);
  for (size_t i = 0; has_negatives && i < raster_pixels(raster); i++)
    if (is_negative(raster_sample(raster, i, 0))) values[i] = 0;

  if (!raster->palette) return true;
  image->colors = (LabelColors){NEW(arena, uint32_t, PALETTE_SIZE), .count = PALETTE_SIZE};
  for (int i = 1; i < PALETTE_SIZE; i++)
    image->colors.rgb[i] = palette_color(raster->palette, i == image->zero_label ? 0 : i);
  return true;
}

// ---- Silhouettes

static double brightest(const Raster* raster, size_t pixel, int first, int end) {
  double value = 0;
  for (int c = first; c < end; c++) value = greater(raster_sample(raster, pixel, c), value);
  return value;
}

// Logits are cut at 0, and a stack's probabilities at a half. All else is cut at half the brightest
// value, for soft edges.
static double silhouette_cut(const Raster* raster, SampleRange range) {
  if (range.least < 0) return 0;
  return raster->layers && range.most <= 1 ? 0.5 : range.most / 2;
}

static void take_silhouette(Arena* arena, const Raster* raster, Image* image) {
  int first = 0, end = raster_color_channels(raster);
  for (size_t i = 0; end < raster->channels && i < raster_pixels(raster); i++) {
    double alpha = raster_sample(raster, i, end);
    if (alpha == 0 || alpha != raster_sample(raster, 0, end)) first = end++;
  }
  image->is_cutout = first > 0;
  const double cut = silhouette_cut(raster, raster_range(raster, first, end));
  image->values = NEW(arena, uint16_t, raster_pixels(raster));
  for (size_t i = 0; i < raster_pixels(raster); i++)
    image->values[i] = brightest(raster, i, first, end) > cut;
}

static bool is_opaque(const Palette* palette) {
  for (int i = 0; i < PALETTE_SIZE; i++)
    if (palette->entries[i][3] != UINT8_MAX) return false;
  return true;
}

// In a palette, the background is black if a pixel is, and else that of a label image.
static bool take_indexed_silhouette(Arena* arena, const Raster* raster, Image* image,
                                    Error* error) {
  if (!take_labels(arena, raster, image, error)) return false;
  const uint8_t* indices = raster->samples;
  bool shows_black = false;
  for (size_t i = 0; i < raster_pixels(raster); i++)
    shows_black |= !palette_color(raster->palette, indices[i]);
  for (size_t i = 0; i < raster_pixels(raster); i++)
    image->values[i] =
        (shows_black ? palette_color(raster->palette, indices[i]) : image->values[i]) != 0;
  return true;
}

// ---- Any role

bool image_from_raster(Arena* arena, const Raster* raster, ImageRole role, Image* image,
                       Error* error) {
  if (!image_check_size(raster->width, raster->height, error)) return false;
  if ((unsigned)raster->type >= NUMBER_TYPES)
    return FAIL(error, ERROR_INPUT, "has an unknown number type; name that of its samples");
  *image = (Image){.width = raster->width, .height = raster->height};
  if (role == IMAGE_LABELS) return take_labels(arena, raster, image, error);
  if (role == IMAGE_SILHOUETTE && raster->palette && is_opaque(raster->palette))
    return take_indexed_silhouette(arena, raster, image, error);

  Arena* scratch = arena_child(arena);
  const Raster plain = raster->palette ? expand_palette(scratch, raster) : *raster;
  bool is_taken = true;
  if (role == IMAGE_SILHOUETTE) take_silhouette(arena, &plain, image);
  if (role == IMAGE_COLOR) is_taken = take_color(arena, &plain, image, error);
  if (role == IMAGE_DEPTH) is_taken = take_depth(arena, &plain, image, error);
  arena_release(scratch);
  return is_taken;
}

bool image_decode(Arena* arena, Arena* scratch, Bytes bytes, ImageRole role, Image* image,
                  Error* error) {
  ImageFile file;
  return image_file_decode(scratch, bytes, &(ImageQuery){.role = role}, &file, error) &&
         image_file_single(arena, &file, role, image, error);
}

bool image_read(Inputs* inputs, Arena* arena, Arena* scratch, const char* path, ImageRole role,
                Image* image, Error* error) {
  ImageFile file;
  return image_file_read(inputs, scratch, path, (ImageQuery){.role = role}, &file, error) &&
         image_file_single(arena, &file, role, image, error);
}
