#include "scene_import/image.h"

#include <png.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

// jpeglib.h needs stdio.h before it, and jerror.h needs jpeglib.h.
#include <jpeglib.h>

#include <jerror.h>

#include "scene_import/file.h"

// Well above any RGB-D camera. A header that claims more is refused before memory is taken.
enum { MAX_MEGAPIXELS = 64 };

// Decoded samples, by rows; those of two bytes have the high one first.
typedef struct {
  int width, height, channels, sample_size;
  uint8_t* samples;
} Raster;

static size_t row_size(const Raster* raster) {
  return (size_t)raster->width * (size_t)raster->channels * (size_t)raster->sample_size;
}

static bool check_size(size_t width, size_t height, Error* error) {
  if (width * height <= (size_t)MAX_MEGAPIXELS * 1000000) return true;
  return FAIL(error, ERROR_INPUT, "is %zux%zu, over the limit of %d megapixels; scale it down",
              width, height, MAX_MEGAPIXELS);
}

static void set_damaged(Error* error, const char* format, const char* cause) {
  error_set(error, ERROR_INPUT, "the %s file is truncated or damaged (%s); copy or save it again",
            format, cause);
}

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
  set_damaged(png_get_error_ptr(png), "PNG", cause);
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

static bool png_read_raster(Arena* arena, png_structp png, png_infop info, ImageRole role,
                            Raster* raster, Error* error) {
  png_read_info(png, info);
  png_uint_32 width = png_get_image_width(png, info), height = png_get_image_height(png, info);
  if (!check_size(width, height, error)) return false;
  if (role == IMAGE_COLOR) {
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
  } else if (role == IMAGE_DEPTH && png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) {
    png_set_palette_to_rgb(png);
  }
  png_set_packing(png);
  png_set_strip_alpha(png);
  int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);

  *raster = (Raster){(int)width, (int)height, png_get_channels(png, info),
                     png_get_bit_depth(png, info) / 8, NULL};
  raster->samples = arena_alloc(arena, height, row_size(raster));
  for (int pass = 0; pass < passes; pass++) {
    for (size_t v = 0; v < height; v++)
      png_read_row(png, raster->samples + v * row_size(raster), NULL);
  }
  png_read_end(png, NULL);
  return true;
}

static bool png_decode(Arena* arena, Bytes bytes, ImageRole role, Raster* raster, Error* error) {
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
  set_damaged(reader->error, "JPEG", cause);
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
  if (!check_size(jpeg->image_width, jpeg->image_height, error)) return false;
  jpeg->out_color_space = JCS_RGB;
  jpeg_start_decompress(jpeg);
  *raster = (Raster){(int)jpeg->output_width, (int)jpeg->output_height, 3, 1, NULL};
  raster->samples = arena_alloc(arena, jpeg->output_height, row_size(raster));
  while (jpeg->output_scanline < jpeg->output_height) {
    JSAMPROW row = raster->samples + jpeg->output_scanline * row_size(raster);
    jpeg_read_scanlines(jpeg, &row, 1);
  }
  jpeg_finish_decompress(jpeg);
  return true;
}

static bool jpeg_decode(Arena* arena, Bytes bytes, Raster* raster, Error* error) {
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

// ---- Either format

static bool decode(Arena* arena, Bytes bytes, ImageRole role, Raster* raster, Error* error) {
  if (bytes_start_with(bytes, "\x89PNG")) return png_decode(arena, bytes, role, raster, error);
  if (!bytes_start_with(bytes, "\xff\xd8")) {
    return FAIL(error, ERROR_INPUT, "is not a PNG or JPEG image; save it as PNG");
  }
  if (role != IMAGE_COLOR) {
    return FAIL(error, ERROR_INPUT,
                "is a JPEG, which alters pixel values; save the original as PNG");
  }
  return jpeg_decode(arena, bytes, raster, error);
}

// One value per pixel; false unless each pixel's channels are equal.
static bool take_values(const Raster* raster, uint16_t* values) {
  size_t count = (size_t)raster->width * (size_t)raster->height;
  const uint8_t* sample = raster->samples;
  for (size_t i = 0; i < count; i++) {
    for (int c = 0; c < raster->channels; c++, sample += raster->sample_size) {
      uint16_t value = raster->sample_size == 2 ? (uint16_t)(sample[0] << 8 | sample[1]) : *sample;
      if (c > 0 && value != values[i]) return false;
      values[i] = value;
    }
  }
  return true;
}

bool image_read(Arena* arena, Arena* scratch, const char* path, ImageRole role, Image* image,
                Error* error) {
  Bytes bytes;
  Raster raster;
  if (!file_read(scratch, path, &bytes, error) || !decode(scratch, bytes, role, &raster, error)) {
    return false;
  }
  size_t count = (size_t)raster.width * (size_t)raster.height;
  *image = (Image){.width = raster.width, .height = raster.height};
  if (role == IMAGE_COLOR) {
    image->rgb = COPY(arena, uint8_t, raster.samples, 3 * count);
    return true;
  }
  image->values = NEW(arena, uint16_t, count);
  if (take_values(&raster, image->values)) return true;
  return FAIL(error, ERROR_INPUT, "is a colour picture; save %s",
              role == IMAGE_DEPTH ? "the raw depth as a 16-bit grey PNG"
                                  : "one id per pixel, as a grey or palette PNG");
}
