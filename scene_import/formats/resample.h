// An image at another resolution, with the same field of view: the outer edges stay in place.
#ifndef ATREST_SCENE_IMPORT_FORMATS_RESAMPLE_H_
#define ATREST_SCENE_IMPORT_FORMATS_RESAMPLE_H_

#include "scene_import/formats/image.h"

/// Labels and silhouettes take the value under each pixel's centre. Colour is filtered.
void image_resample(Arena* arena, int width, int height, Image* image);

/// Turns an image of `size` bytes per pixel upside down, in place. It may be NULL.
void flip_rows(void* pixels, int width, int height, size_t size);

#endif  // ATREST_SCENE_IMPORT_FORMATS_RESAMPLE_H_
