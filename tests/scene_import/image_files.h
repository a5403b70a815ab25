// Writers of the image formats that the tests read, each through the format's own library.
#ifndef ATREST_TESTS_SCENE_IMPORT_IMAGE_FILES_H_
#define ATREST_TESTS_SCENE_IMPORT_IMAGE_FILES_H_

#include <openexr.h>
#include <tiffio.h>

#include "scene_import/shot.h"

typedef struct {
  const char* name;  ///< NULL ends a list
  exr_pixel_type_t type;
  const float* samples;
} ExrChannel;

/// ZIP-compressed, and in rows if `tile` is 0.
void write_exr(const char* path, int width, int height, int tile, const ExrChannel* channels);

/// An NPZ of NPY files, each under its own name. The list ends with NULL.
void write_npz(const char* path, bool is_deflated, const char* const* members);

/// An array by rows. `type` and `shape` are as NumPy writes them: "<f4" and "2, 3".
void write_array(Sandbox* box, const char* path, const char* type, const char* shape,
                 const void* samples, size_t size);

typedef struct {
  int width, height, pages, bits;
  int model;  ///< PHOTOMETRIC_...; entry i of a palette is the colour (200, 10 i, 30)
  const char* software;
} TiffLayout;

/// `samples` has a byte for each pixel of each page.
void write_tiff(Sandbox* box, const char* path, TiffLayout layout, const uint8_t* samples);

#endif  // ATREST_TESTS_SCENE_IMPORT_IMAGE_FILES_H_
