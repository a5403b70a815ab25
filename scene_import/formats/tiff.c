// TIFF files, decoded by libtiff: the first page, or for masks all pages that are like it.
#include <stdio.h>
#include <string.h>
#include <tiffio.h>

#include "geometry/vec.h"
#include "scene_import/formats/codecs.h"
#include "scene_import/limits.h"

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

// ---- What a page holds

typedef struct {
  uint32_t width, height;
  uint16_t bits, channels, format, planes, model;
  bool has_alpha;
} Page;

static Page read_page(TIFF* tiff) {
  Page page = {.model = PHOTOMETRIC_MINISBLACK};
  uint16_t order = 0, extra_count = 0, *extras = NULL;
  TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &page.width);
  TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &page.height);
  TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &page.model);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &page.bits);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &page.channels);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &page.format);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &order);
  TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
  page.has_alpha = extra_count == 1 && extras[0] != EXTRASAMPLE_UNSPECIFIED;
  page.planes = order == PLANARCONFIG_SEPARATE ? page.channels : 1;
  return page;
}

static bool pages_match(Page a, Page b) {
  return a.width == b.width && a.height == b.height && a.bits == b.bits &&
         a.channels == b.channels && a.format == b.format && a.planes == b.planes &&
         a.model == b.model;
}

// Counts up to one past the limit, and returns to the first page. A thumbnail ends the stack.
static bool count_pages(TIFF* tiff, Page first, int* count, Error* error) {
  for (*count = 1; *count <= MAX_OBJECTS && !TIFFLastDirectory(tiff); ++*count) {
    uint32_t kind = 0;
    if (!TIFFReadDirectory(tiff)) return FAIL_DAMAGED(error, "TIFF", "a page is missing");
    TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind);
    if (kind & FILETYPE_REDUCEDIMAGE) break;
    if (!pages_match(first, read_page(tiff)))
      return FAIL(error, ERROR_INPUT, "has pages of several sizes or kinds; save all masks alike");
  }
  return TIFFSetDirectory(tiff, 0) || FAIL_DAMAGED(error, "TIFF", "a page is missing");
}

// The axes are the pages, if there are several, the rows, the columns, and any channels.
static bool describe(Page page, int pages, Array* array, Error* error) {
  char kind = 'u';
  if (page.format == SAMPLEFORMAT_IEEEFP) kind = 'f';
  if (page.format == SAMPLEFORMAT_INT) kind = 'i';
  const bool is_packed = page.bits == 1 || page.bits == 2 || page.bits == 4;
  *array = (Array){.is_bool = page.bits == 1, .has_alpha = page.has_alpha};
  if (!(is_packed || page.bits % 8 == 0) || !page.channels || page.model > PHOTOMETRIC_PALETTE ||
      !number_type(kind, is_packed ? 1 : page.bits / 8U, &array->type)) {
    return FAIL(error, ERROR_INPUT,
                "is a kind of TIFF that is not read; save it with one channel of 32-bit floats or "
                "16-bit integers, or as PNG");
  }
  const double width = page.width, height = page.height,
               together = page.planes > 1 ? 1 : page.channels;
  if (pages > 1) array->axes[array->rank++] = (Axis){pages, width * height * page.channels};
  array->axes[array->rank++] = (Axis){height, width * together};
  array->axes[array->rank++] = (Axis){width, together};
  if (page.channels > 1)
    array->axes[array->rank++] = (Axis){page.channels, page.planes > 1 ? width * height : 1};
  return image_check_size(width, height, error);
}

// ---- Samples

// Samples of under 8 bits get a byte each.
static void unpack_row(uint8_t* to, const uint8_t* from, size_t count, size_t bits) {
  if (bits >= 8) memcpy(to, from, count * bits / 8);
  for (size_t i = 0; bits < 8 && i < count; i++)
    to[i] = from[i * bits / 8] >> (8 - bits - i * bits % 8) & ((1U << bits) - 1);
}

// A block is a tile, or else one row.
static bool read_plane(Arena* arena, TIFF* tiff, Page page, uint16_t plane, uint8_t* samples) {
  const bool is_tiled = TIFFIsTiled(tiff);
  uint32_t wide = page.width, high = 1;
  if (is_tiled) {
    TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &wide);
    TIFFGetField(tiff, TIFFTAG_TILELENGTH, &high);
    if (wide > MAX_TILE_SIDE || high > MAX_TILE_SIDE) return false;
  }
  const size_t together = page.channels / page.planes, pixel = together * ((page.bits + 7U) / 8),
               row = (wide * together * page.bits + 7) / 8, size = row * high;
  if (!size || size > MAX_BLOCK_BYTES ||
      (is_tiled ? TIFFTileSize64(tiff) : TIFFScanlineSize64(tiff)) != size)
    return false;
  uint8_t* block = NEW(arena, uint8_t, size);
  for (uint32_t top = 0; top < page.height; top += high) {
    for (uint32_t left = 0; left < page.width; left += wide) {
      if ((is_tiled ? TIFFReadTile(tiff, block, left, top, 0, plane)
                    : TIFFReadScanline(tiff, block, top, plane)) < 0)
        return false;
      const size_t used = together * (size_t)imin((int)wide, (int)(page.width - left));
      for (size_t v = 0; v < high && top + v < page.height; v++)
        unpack_row(samples + ((top + v) * page.width + left) * pixel, block + v * row, used,
                   page.bits);
    }
  }
  return true;
}

static bool read_pages(Arena* arena, TIFF* tiff, Page page, int pages, uint8_t* samples,
                       size_t size) {
  const size_t plane_size = size / (size_t)pages / page.planes;
  for (int p = 0; p < pages; p++) {
    if (p && !(TIFFReadDirectory(tiff) && pages_match(page, read_page(tiff)))) return false;
    for (uint16_t plane = 0; plane < page.planes; plane++, samples += plane_size) {
      const Arena mark = *arena;
      if (!read_plane(arena, tiff, page, plane, samples)) return false;
      arena_rewind(arena, mark);
    }
  }
  return true;
}

// Some programs write 8-bit colours where 16 bits belong.
static const Palette* read_palette(Arena* arena, TIFF* tiff, Page page) {
  uint16_t* maps[3];
  if (page.model != PHOTOMETRIC_PALETTE || page.bits > 8 || page.channels > 1 ||
      page.format == SAMPLEFORMAT_INT ||
      !TIFFGetField(tiff, TIFFTAG_COLORMAP, &maps[0], &maps[1], &maps[2]))
    return NULL;
  const int count = 1 << page.bits;
  int shift = 0;
  for (int i = 0; i < 3 * count; i++)
    if (maps[i % 3][i / 3] > UINT8_MAX) shift = 8;
  Palette* palette = NEW(arena, Palette, 1);
  for (int i = 0; i < 3 * count; i++)
    palette->entries[i / 3][i % 3] = (uint8_t)(maps[i % 3][i / 3] >> shift);
  for (int i = 0; i < PALETTE_SIZE; i++) palette->entries[i][3] = UINT8_MAX;
  return palette;
}

// MinIsWhite says how a picture looks. Depth and ids keep their numbers, so a label image is
// inverted only if it then has more background. tifffile marks all booleans so, and inverts none.
static bool is_inverted(TIFF* tiff, Page page, const Array* array, ImageRole role) {
  const char* software = NULL;
  TIFFGetField(tiff, TIFFTAG_SOFTWARE, &software);
  const bool is_boolean = page.bits == 1 && software && strncmp(software, "tifffile", 8) == 0;
  return page.model == PHOTOMETRIC_MINISWHITE && role != IMAGE_DEPTH && !is_boolean &&
         page.channels == 1 && (array->type == NUMBER_UINT8 || array->type == NUMBER_UINT16);
}

static void invert(Page page, bool are_labels, uint8_t* samples, size_t size) {
  const uint8_t white = page.bits < 8 ? (uint8_t)((1 << page.bits) - 1) : UINT8_MAX;
  ptrdiff_t gain = 0;
  for (size_t i = 0; i < size; i++) gain += (samples[i] == white) - (samples[i] == 0);
  for (size_t i = 0; (!are_labels || gain > 0) && i < size; i++) samples[i] ^= white;
}

bool tiff_decode(Arena* arena, Bytes bytes, const ImageQuery* query, Raster* raster, Error* error) {
  TiffFile* file = NEW(arena, TiffFile, 1);
  *file = (TiffFile){.bytes = bytes, .cause = "its sizes disagree"};
  TIFF* tiff = tiff_open(arena, file);
  if (!tiff) return FAIL_DAMAGED(error, "TIFF", file->cause);
  const Page page = read_page(tiff);
  const bool is_mask = query->role == IMAGE_LABELS || query->role == IMAGE_SILHOUETTE;
  int pages = 1;
  Array array;
  if ((is_mask && !count_pages(tiff, page, &pages, error)) ||
      !image_check_stack(pages, 1, 1, error) || !describe(page, pages, &array, error) ||
      !array_check(&array, query, error))
    return false;
  const Palette* palette = read_palette(arena, tiff, page);
  const bool inverts = is_inverted(tiff, page, &array, query->role);
  const size_t size = (size_t)array_bytes(&array);
  uint8_t* samples = NEW(arena, uint8_t, size);
  if (!read_pages(arena, tiff, page, pages, samples, size))
    return FAIL_DAMAGED(error, "TIFF", file->cause);
  if (inverts) invert(page, query->role == IMAGE_LABELS && pages == 1, samples, size);
  if (!array_raster(arena, &array, samples, query, raster, error)) return false;
  raster->bits = page.bits < 8 ? page.bits : 0;
  if (raster->channels == 1) raster->palette = palette;
  return true;
}
