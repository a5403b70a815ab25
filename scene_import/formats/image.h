// Depth, label and colour images: PNG, JPEG, TIFF and NPY files, and arrays in memory.
#ifndef ATREST_SCENE_IMPORT_FORMATS_IMAGE_H_
#define ATREST_SCENE_IMPORT_FORMATS_IMAGE_H_

#include <stdint.h>

#include "scene_import/formats/numbers.h"
#include "scene_import/inputs.h"

typedef enum {
  IMAGE_DEPTH,       ///< one value per pixel, as stored
  IMAGE_LABELS,      ///< the same, and a palette image gives its indices
  IMAGE_SILHOUETTE,  ///< 1 on an object and 0 elsewhere, from alpha if that varies
  IMAGE_COLOR,       ///< red, green and blue, 8 bits each
} ImageRole;

/// By rows.
typedef struct {
  int width, height;
  float* depth;      ///< 0 is no reading
  bool is_float;     ///< whether the depth was stored so
  int bits;          ///< of a stored sample of the depth
  uint16_t* values;  ///< of labels and silhouettes
  bool is_cutout;    ///< whether a silhouette came from alpha
  uint8_t* rgb;      ///< of colour
} Image;

/// Samples as a decoder or the user holds them: by rows, a pixel's channels together.
typedef struct {
  int width, height;
  int channels;  ///< grey, grey and alpha, colour, or colour and alpha
  NumberType type;
  bool is_swapped;
  const void* samples;
} Raster;

/// Fails past the limit on pixels.
bool image_check_size(double width, double height, Error* error);

/// A label image's value for a number that is stored as a label. Negative ones and NaN are 0.
bool label_value(double number, uint16_t* label, Error* error);

bool image_from_raster(Arena* arena, const Raster* raster, ImageRole role, Image* image,
                       Error* error);

/// The format is told from the content.
bool image_decode(Arena* arena, Arena* scratch, Bytes bytes, ImageRole role, Image* image,
                  Error* error);

/// The error's message does not repeat the path.
bool image_read(Inputs* inputs, Arena* arena, Arena* scratch, const char* path, ImageRole role,
                Image* image, Error* error);

#endif  // ATREST_SCENE_IMPORT_FORMATS_IMAGE_H_
