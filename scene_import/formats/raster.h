// An image's samples, as a decoder or the user holds them, and what they are wanted for.
#ifndef ATREST_SCENE_IMPORT_FORMATS_RASTER_H_
#define ATREST_SCENE_IMPORT_FORMATS_RASTER_H_

#include <stdint.h>
#include <string.h>

#include "core/file.h"
#include "scene_import/formats/numbers.h"

typedef enum {
  IMAGE_DEPTH,       ///< one value per pixel, as stored
  IMAGE_LABELS,      ///< the same; a palette gives its indices, and each colour is a label
  IMAGE_SILHOUETTE,  ///< 1 on an object and 0 elsewhere, from alpha if that varies
  IMAGE_COLOR,       ///< red, green and blue, 8 bits each
} ImageRole;

/// What is wanted of a file. All but the role is optional, and settles what the file leaves open.
typedef struct {
  ImageRole role;
  const char* part;   ///< an NPZ's array, an EXR's channel, or a COCO file's image
  int width, height;  ///< of the view's depth
  int color_width, color_height;
  const char *depth_path, *color_path;
} ImageQuery;

enum { PALETTE_SIZE = 256 };

typedef struct {
  uint8_t entries[PALETTE_SIZE][4];  ///< red, green, blue and alpha
} Palette;

/// By rows, with a pixel's channels together.
typedef struct {
  int width, height;
  int channels;  ///< grey, grey and alpha, colour, or colour and alpha
  NumberType type;
  bool is_swapped;
  const void* samples;
  int layers;              ///< of a stack, which follow each other; 0 if the file has no such axis
  int bits;                ///< of a sample that was stored in less than a byte; else 0
  const Palette* palette;  ///< if there is one, the samples are 8-bit indices
} Raster;

/// Fails past the limit on pixels.
bool image_check_size(double width, double height, Error* error);

/// Fails past the limits on the masks of one file, of that size each.
bool image_check_stack(double count, double width, double height, Error* error);

/// Fails past the limit on what a compressed file may unpack to.
bool image_check_bytes(double bytes, Error* error);

/// Whether one size is the other one scaled, and rounded to whole pixels.
bool sizes_share_aspect(double width, double height, double other_width, double other_height);

/// In bytes.
size_t raster_row_size(const Raster* raster);

/// One image of a stack.
Raster raster_layer(const Raster* stack, int index);

/// Whether red, green and blue are equal in each pixel, or there is one channel for them.
bool raster_is_grey(const Raster* raster);

/// Over the channels from `first` up to `end`. It includes 0, and leaves out NaN.
typedef struct {
  double least, most;
  bool is_whole;  ///< all are whole numbers
} SampleRange;

SampleRange raster_range(const Raster* raster, int first, int end);

static inline size_t raster_pixels(const Raster* raster) {
  return (size_t)raster->width * (size_t)raster->height;
}

/// Those before alpha.
static inline int raster_color_channels(const Raster* raster) {
  return raster->channels < 3 ? 1 : 3;
}

static inline double raster_sample(const Raster* raster, size_t pixel, int channel) {
  size_t index = pixel * (size_t)raster->channels + (size_t)channel;
  const uint8_t* bytes = raster->samples;
  if (raster->type == NUMBER_UINT8) return bytes[index];
  if (raster->type == NUMBER_UINT16) {  // the usual depth
    uint16_t value;
    memcpy(&value, bytes + index * sizeof value, sizeof value);
    return raster->is_swapped ? __builtin_bswap16(value) : value;
  }
  return number_at(bytes + index * number_size(raster->type), raster->type, raster->is_swapped);
}

#endif  // ATREST_SCENE_IMPORT_FORMATS_RASTER_H_
