#include "scene_import/formats/codecs.h"

#include <png.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

// jpeglib.h needs stdio.h before it, and jerror.h needs jpeglib.h.
#include <jpeglib.h>

#include <jerror.h>

// ---- PNG

typedef struct {
  png_structp png;
  png_infop info;
  Bytes unread;
} PngReader;

static void png_release(void* object) {
  PngReader* reader = object;
  png_destroy_read_struct(&reader->png, &reader->info, NULL);
}

static void png_fail(png_structp png, png_const_charp cause) {
  error_damaged(png_get_error_ptr(png), "PNG", cause);
  png_longjmp(png, 1);
}

// Warnings are about colour profiles and text, which do not change the samples.
static void png_ignore(png_structp png, png_const_charp warning) {
  (void)png;
  (void)warning;
}

static void png_supply(png_structp png, png_bytep target, size_t size) {
  Bytes* unread = png_get_io_ptr(png);
  if (size > unread->size) png_error(png, "it ends early");
  memcpy(target, unread->data, size);
  *unread = (Bytes){unread->data + size, unread->size - size};
}

static const Palette* png_palette(Arena* arena, png_structp png, png_infop info) {
  png_colorp colors = NULL;
  png_bytep alphas = NULL;
  int count = 0, alpha_count = 0;
  png_get_PLTE(png, info, &colors, &count);
  png_get_tRNS(png, info, &alphas, &alpha_count, NULL);
  Palette* palette = NEW(arena, Palette, 1);
  for (int i = 0; i < PALETTE_SIZE; i++) {
    const png_color color = i < count ? colors[i] : (png_color){0};
    palette->entries[i][0] = color.red;
    palette->entries[i][1] = color.green;
    palette->entries[i][2] = color.blue;
    palette->entries[i][3] = i < alpha_count ? alphas[i] : UINT8_MAX;
  }
  return palette;
}

static bool png_read_raster(Arena* arena, png_structp png, png_infop info, ImageRole role,
                            Raster* raster, Error* error) {
  png_read_info(png, info);
  png_uint_32 width = png_get_image_width(png, info), height = png_get_image_height(png, info);
  if (!image_check_size(width, height, error)) return false;
  bool is_indexed = png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE;
  const int bits = png_get_bit_depth(png, info);
  if (role == IMAGE_COLOR) png_set_scale_16(png);
  // Without a palette, one grey or colour may be named as transparent.
  const bool has_key = !is_indexed && png_get_valid(png, info, PNG_INFO_tRNS) &&
                       (role == IMAGE_SILHOUETTE || png_get_channels(png, info) == 3);
  if (has_key) png_set_expand(png);
  png_set_packing(png);
  int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);

  *raster = (Raster){(int)width,
                     (int)height,
                     png_get_channels(png, info),
                     png_get_bit_depth(png, info) == 16 ? NUMBER_UINT16 : NUMBER_UINT8,
                     .is_swapped = !machine_is_big_endian(),
                     .bits = bits < 8 && !has_key ? bits : 0};
  uint8_t* samples = arena_alloc(arena, height, raster_row_size(raster));
  for (int pass = 0; pass < passes; pass++) {
    for (size_t v = 0; v < height; v++)
      png_read_row(png, samples + v * raster_row_size(raster), NULL);
  }
  png_read_end(png, NULL);
  raster->samples = samples;
  if (is_indexed) raster->palette = png_palette(arena, png, info);
  return true;
}

bool png_decode(Arena* arena, Bytes bytes, ImageRole role, Raster* raster, Error* error) {
  PngReader* reader = NEW(arena, PngReader, 1);
  arena_defer(arena, png_release, reader);
  reader->unread = bytes;
  reader->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, png_fail, png_ignore);
  reader->info = png_create_info_struct(reader->png);
  if (!reader->info) out_of_memory();
  png_set_read_fn(reader->png, &reader->unread, png_supply);
  if (setjmp(png_jmpbuf(reader->png))) return false;
  return png_read_raster(arena, reader->png, reader->info, role, raster, error);
}

// ---- JPEG

typedef struct {
  struct jpeg_decompress_struct jpeg;
  struct jpeg_error_mgr handlers;
  jmp_buf escape;
  Error* error;
} JpegReader;

static void jpeg_release(void* reader) {
  jpeg_destroy_decompress(&((JpegReader*)reader)->jpeg);
}

static void jpeg_fail(j_common_ptr jpeg) {
  JpegReader* reader = jpeg->client_data;
  char cause[JMSG_LENGTH_MAX];
  jpeg->err->format_message(jpeg, cause);
  error_damaged(reader->error, "JPEG", cause);
  longjmp(reader->escape, 1);
}

// libjpeg only warns of lost data, and paints it grey. Webcams often pad their frames: no loss.
static void jpeg_warn(j_common_ptr jpeg, int level) {
  int code = jpeg->err->msg_code;
  if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR) jpeg_fail(jpeg);
}

static bool jpeg_read_raster(Arena* arena, j_decompress_ptr jpeg, Bytes bytes, Raster* raster,
                             Error* error) {
  jpeg_create_decompress(jpeg);
  jpeg_mem_src(jpeg, (const unsigned char*)bytes.data, bytes.size);
  jpeg_read_header(jpeg, TRUE);
  if (!image_check_size(jpeg->image_width, jpeg->image_height, error)) return false;
  jpeg->out_color_space = JCS_RGB;
  jpeg_start_decompress(jpeg);
  *raster = (Raster){(int)jpeg->output_width, (int)jpeg->output_height, 3, .type = NUMBER_UINT8};
  uint8_t* samples = arena_alloc(arena, jpeg->output_height, raster_row_size(raster));
  while (jpeg->output_scanline < jpeg->output_height) {
    JSAMPROW row = samples + jpeg->output_scanline * raster_row_size(raster);
    jpeg_read_scanlines(jpeg, &row, 1);
  }
  raster->samples = samples;
  jpeg_finish_decompress(jpeg);
  return true;
}

bool jpeg_decode(Arena* arena, Bytes bytes, Raster* raster, Error* error) {
  JpegReader* reader = NEW(arena, JpegReader, 1);
  arena_defer(arena, jpeg_release, reader);
  reader->error = error;
  reader->jpeg.client_data = reader;
  reader->jpeg.err = jpeg_std_error(&reader->handlers);
  reader->handlers.error_exit = jpeg_fail;
  reader->handlers.emit_message = jpeg_warn;
  if (setjmp(reader->escape)) return false;
  return jpeg_read_raster(arena, &reader->jpeg, bytes, raster, error);
}
