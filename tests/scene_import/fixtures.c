#include "scene_import/fixtures.h"

#include <jpeglib.h>

static void write_png_rows(Arena* arena, png_structp png, png_infop info, PngLayout layout,
                           const uint16_t* samples) {
  int length = layout.width * png_get_channels(png, info);
  png_bytep* rows = NEW(arena, png_bytep, layout.height);
  for (int v = 0; v < layout.height; v++) {
    png_bytep next = rows[v] = NEW(arena, png_byte, 2 * length);
    for (int i = 0; i < length; i++, samples++) {
      if (layout.bits == 16) *next++ = (png_byte)(*samples >> 8);
      *next++ = (png_byte)*samples;
    }
  }
  png_set_rows(png, info, rows);
  png_write_png(png, info, PNG_TRANSFORM_PACKING, NULL);
}

void write_png(Sandbox* box, const char* path, PngLayout layout, const uint16_t* samples) {
  FILE* file = fopen(path, "wb");
  if (!file) abort();
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
  png_infop info = png_create_info_struct(png);
  png_init_io(png, file);
  png_set_IHDR(png, info, (png_uint_32)layout.width, (png_uint_32)layout.height, layout.bits,
               layout.color_type, layout.is_interlaced, PNG_COMPRESSION_TYPE_DEFAULT,
               PNG_FILTER_TYPE_DEFAULT);
  if (layout.color_type == PNG_COLOR_TYPE_PALETTE) {
    png_color palette[256];
    for (int i = 0; i < 256; i++) palette[i] = (png_color){(png_byte)(255 - i), (png_byte)i, 7};
    png_set_PLTE(png, info, palette, 1 << layout.bits);
    png_set_tRNS(png, info, (png_byte[]){0}, 1, NULL);
  }
  write_png_rows(box->arena, png, info, layout, samples);
  png_destroy_write_struct(&png, &info);
  assert_int_equal(fclose(file), 0);
}

void write_jpeg(const char* name, int width, int height, const uint8_t rgb[3]) {
  struct jpeg_error_mgr handlers;
  struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&handlers)};
  unsigned char* data = NULL;
  unsigned long size = 0;
  jpeg_create_compress(&jpeg);
  jpeg_mem_dest(&jpeg, &data, &size);
  jpeg.image_width = (JDIMENSION)width;
  jpeg.image_height = (JDIMENSION)height;
  jpeg.input_components = 3;
  jpeg.in_color_space = JCS_RGB;
  jpeg_set_defaults(&jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  Arena arena = {0};
  JSAMPROW row = NEW(&arena, JSAMPLE, 3 * width);
  for (int i = 0; i < 3 * width; i++) row[i] = rgb[i % 3];
  for (int v = 0; v < height; v++) jpeg_write_scanlines(&jpeg, &row, 1);
  jpeg_finish_compress(&jpeg);
  write_bytes(name, (Bytes){(const char*)data, size});
  jpeg_destroy_compress(&jpeg);
  free(data);
  arena_release(&arena);
}

void write_box(Sandbox* box, const char* name, Vec3 size) {
  const char* text = "";
  for (int i = 0; i < 8; i++) {
    text = arena_format(box->arena, "%sv %g %g %g\n", text, size.x * (i & 1 ? 0.5 : -0.5),
                        size.y * (i & 2 ? 0.5 : -0.5), size.z * (i & 4 ? 0.5 : -0.5));
  }
  const char* faces = "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";
  write_text(name, arena_format(box->arena, "%s%s", text, faces));
}
