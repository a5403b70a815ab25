// Small files for the import tests, written by the tests themselves.
#ifndef ATREST_TESTS_SCENE_IMPORT_FIXTURES_H_
#define ATREST_TESTS_SCENE_IMPORT_FIXTURES_H_

#include <png.h>
#include <stdint.h>

#include "scene_import/checks.h"

typedef struct {
  int width, height;
  int color_type,
      bits;  ///< as libpng names them; entry i of a palette is the colour (255 - i, i, 7)
  bool is_interlaced;
} PngLayout;

/// `samples` holds every channel of every pixel, by rows.
void write_png(Sandbox* box, const char* path, PngLayout layout, const uint16_t* samples);

/// A JPEG of one colour.
void write_jpeg(const char* name, int width, int height, const uint8_t rgb[3]);

/// An OBJ of six quadrilaterals, centred on the origin.
void write_box(Sandbox* box, const char* name, Vec3 size);

#endif  // ATREST_TESTS_SCENE_IMPORT_FIXTURES_H_
