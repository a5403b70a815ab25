// The first image of a TIFF file, decoded by libtiff.
#include <stdio.h>
#include <string.h>
#include <tiffio.h>

#include "geometry/vec.h"
#include "scene_import/formats/codecs.h"

// Tiles are usually 256 pixels wide. libtiff may take this much at once, for a strip or its tables.
enum { MAX_TILE_SIDE = 8192, MAX_BLOCK_BYTES = 1 << 29 };

typedef struct {
  Bytes bytes;
  size_t at;
  char cause[128];
} TiffFile;

static tmsize_t tiff_read(thandle_t handle, void* target, tmsize_t wanted) {
  TiffFile* file = handle;
  if (wanted <= 0 || file->at >= file->bytes.size) return 0;
  size_t left = file->bytes.size - file->at, size = (size_t)wanted < left ? (size_t)wanted : left;
  memcpy(target, file->bytes.data + file->at, size);
  file->at += size;
  return (tmsize_t)size;
}

static toff_t tiff_seek(thandle_t handle, toff_t offset, int origin) {
  TiffFile* file = handle;
  file->at = offset + (origin == SEEK_CUR ? file->at : origin == SEEK_END ? file->bytes.size : 0);
  return file->at;
}

static toff_t tiff_size(thandle_t handle) {
  return ((TiffFile*)handle)->bytes.size;
}

static int tiff_close(thandle_t handle) {
  (void)handle;
  return 0;
}

// Returning 1 keeps libtiff from printing. Warnings come without a file, and are dropped.
__attribute__((format(printf, 4, 0))) static int tiff_note(TIFF* tiff, void* user,
                                                           const char* module, const char* format,
                                                           va_list arguments) {
  (void)tiff;
  (void)module;
  TiffFile* file = user;
  if (file) (void)vsnprintf(file->cause, sizeof file->cause, format, arguments);
  return 1;
}

static void tiff_release(void* tiff) {
  TIFFClose(tiff);
}

static TIFF* tiff_open(Arena* arena, TiffFile* file) {
  TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
  if (!options) out_of_memory();
  TIFFOpenOptionsSetErrorHandlerExtR(options, tiff_note, file);
  TIFFOpenOptionsSetWarningHandlerExtR(options, tiff_note, NULL);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options, MAX_BLOCK_BYTES);
  TIFF* tiff = TIFFClientOpenExt("image", "rm", file, tiff_read, tiff_read, tiff_seek, tiff_close,
                                 tiff_size, NULL, NULL, options);
  TIFFOpenOptionsFree(options);
  if (tiff) arena_defer(arena, tiff_release, tiff);
  return tiff;
}

static bool read_layout(TIFF* tiff, Raster* raster, Error* error) {
  uint32_t width = 0, height = 0;
  uint16_t bits = 0, channels = 0, format = 0, planes = 0, model = PHOTOMETRIC_MINISBLACK;
  TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
  TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
  TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &model);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &bits);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &channels);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &format);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &planes);
  if (!image_check_size(width, height, error)) return false;
  *raster = (Raster){.width = (int)width, .height = (int)height, .channels = channels};
  char kind = 'u';
  if (format == SAMPLEFORMAT_IEEEFP) kind = 'f';
  if (format == SAMPLEFORMAT_INT) kind = 'i';
  if (bits % 8 == 0 && number_type(kind, bits / 8U, &raster->type) && channels >= 1 &&
      channels <= 4 && (channels == 1 || planes == PLANARCONFIG_CONTIG) &&
      model <= PHOTOMETRIC_PALETTE) {
    return true;
  }
  return FAIL(error, ERROR_INPUT,
              "is a kind of TIFF that is not read; save it with one channel of 32-bit floats or "
              "16-bit integers, or as PNG");
}

static bool read_rows(TIFF* tiff, const Raster* raster, char* samples) {
  size_t row = raster_row_size(raster);
  if (TIFFScanlineSize64(tiff) != row) return false;
  for (uint32_t v = 0; v < (uint32_t)raster->height; v++)
    if (TIFFReadScanline(tiff, samples + v * row, v, 0) < 0) return false;
  return true;
}

static bool read_tiles(Arena* arena, TIFF* tiff, const Raster* raster, char* samples) {
  uint32_t wide = 0, high = 0, width = (uint32_t)raster->width, height = (uint32_t)raster->height;
  TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &wide);
  TIFFGetField(tiff, TIFFTAG_TILELENGTH, &high);
  size_t pixel = raster_row_size(raster) / width, size = pixel * wide * high;
  if (!size || wide > MAX_TILE_SIDE || high > MAX_TILE_SIDE || size > MAX_BLOCK_BYTES ||
      TIFFTileSize64(tiff) != size) {
    return false;
  }
  char* tile = NEW(arena, char, size);
  for (uint32_t top = 0; top < height; top += high) {
    for (uint32_t left = 0; left < width; left += wide) {
      if (TIFFReadTile(tiff, tile, left, top, 0, 0) < 0) return false;
      size_t used = pixel * (size_t)imin((int)wide, (int)(width - left));
      for (size_t v = 0; v < high && top + v < height; v++)
        memcpy(samples + ((top + v) * width + left) * pixel, tile + v * wide * pixel, used);
    }
  }
  return true;
}

bool tiff_decode(Arena* arena, Bytes bytes, Raster* raster, Error* error) {
  TiffFile* file = NEW(arena, TiffFile, 1);
  *file = (TiffFile){.bytes = bytes, .cause = "its sizes disagree"};
  TIFF* tiff = tiff_open(arena, file);
  if (tiff) {
    if (!read_layout(tiff, raster, error)) return false;
    char* samples = arena_alloc(arena, (size_t)raster->height, raster_row_size(raster));
    raster->samples = samples;
    if (TIFFIsTiled(tiff) ? read_tiles(arena, tiff, raster, samples)
                          : read_rows(tiff, raster, samples)) {
      return true;
    }
  }
  return FAIL_DAMAGED(error, "TIFF", file->cause);
}
