// Arrays of any rank as images: which axes are the rows, the columns, the channels and the layers.
#ifndef ATREST_SCENE_IMPORT_FORMATS_ARRAY_H_
#define ATREST_SCENE_IMPORT_FORMATS_ARRAY_H_

#include "scene_import/formats/raster.h"

enum { MOST_AXES = 8 };

typedef struct {
  double length;  ///< as the file states it, which may be absurd
  double step;    ///< between its entries, in samples
} Axis;

typedef struct {
  Axis axes[MOST_AXES];
  int rank;
  NumberType type;
  bool is_swapped, is_bool;
  bool has_alpha;  ///< the file says that its last channel is that
} Array;

double array_bytes(const Array* array);

/// Fails unless the array is an image, or for masks a stack of them, within the limits.
bool array_check(const Array* array, const ImageQuery* query, Error* error);

/// The raster may point into `samples`.
bool array_raster(Arena* arena, const Array* array, const void* samples, const ImageQuery* query,
                  Raster* raster, Error* error);

#endif  // ATREST_SCENE_IMPORT_FORMATS_ARRAY_H_
