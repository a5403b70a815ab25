// Image files to samples. Each decoder checks the image's size before it takes memory.
#ifndef ATREST_SCENE_IMPORT_FORMATS_CODECS_H_
#define ATREST_SCENE_IMPORT_FORMATS_CODECS_H_

#include "scene_import/formats/image.h"

bool png_decode(Arena* arena, Bytes bytes, ImageRole role, Raster* raster, Error* error);
bool jpeg_decode(Arena* arena, Bytes bytes, Raster* raster, Error* error);
bool tiff_decode(Arena* arena, Bytes bytes, Raster* raster, Error* error);
bool npy_decode(Arena* arena, Bytes bytes, Raster* raster, Error* error);

/// In bytes.
size_t raster_row_size(const Raster* raster);

#endif  // ATREST_SCENE_IMPORT_FORMATS_CODECS_H_
