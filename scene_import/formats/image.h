// Samples as depth, labels, a silhouette or colour.
#ifndef ATREST_SCENE_IMPORT_FORMATS_IMAGE_H_
#define ATREST_SCENE_IMPORT_FORMATS_IMAGE_H_

#include "scene_import/formats/raster.h"
#include "scene_import/inputs.h"

/// The colours that the labels of an image stand for.
typedef struct {
  uint32_t* rgb;  ///< per label, as 0xRRGGBB
  int count;      ///< 0 if the labels have no colours
  /// The image holds colours alone, so its labels only count them: see color_rank.
  bool are_numbered;
} LabelColors;

/// By rows.
typedef struct {
  int width, height;
  float* depth;      ///< 0 is no reading
  bool is_float;     ///< whether the depth was stored so
  int bits;          ///< of a stored sample of the depth
  uint16_t* values;  ///< of labels and silhouettes
  LabelColors colors;
  int zero_label;  ///< not 0: the background was stored as this, and this label's object as 0
  bool is_cutout;  ///< whether a silhouette came from alpha
  uint8_t* rgb;    ///< of colour
} Image;

/// A label image's value for a number that is stored as a label. Negative ones and NaN are 0.
bool label_value(double number, uint16_t* label, Error* error);

/// Of a stack, it takes the first image.
bool image_from_raster(Arena* arena, const Raster* raster, ImageRole role, Image* image,
                       Error* error);

/// A file with one image. The format is told from the content.
bool image_decode(Arena* arena, Arena* scratch, Bytes bytes, ImageRole role, Image* image,
                  Error* error);

/// The error's message does not repeat the path.
bool image_read(Inputs* inputs, Arena* arena, Arena* scratch, const char* path, ImageRole role,
                Image* image, Error* error);

#endif  // ATREST_SCENE_IMPORT_FORMATS_IMAGE_H_
