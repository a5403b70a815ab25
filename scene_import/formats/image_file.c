#include "scene_import/formats/image_file.h"

#include <stdio.h>
#include <sys/stat.h>

#include "scene_import/formats/codecs.h"
#include "scene_import/formats/parts.h"
#include "scene_import/limits.h"

// A file of this size on disk has its start checked before it is read whole.
enum { LARGE_FILE_BYTES = 32 << 20, START_BYTES = 1 << 16 };
// A layer of integers below this, with two of them besides 0, holds labels and no soft mask.
enum { SOFT_MASK_LEVELS = 64 };

static const char kExrMark[] = "\x76\x2f\x31\x01", kZipMark[] = "PK", kNpyMark[] = "\x93NUMPY";

static bool is_mask_role(ImageRole role) {
  return role == IMAGE_LABELS || role == IMAGE_SILHOUETTE;
}

// ---- Limits

static bool check_format_size(Bytes start, size_t size, Error* error) {
  const bool is_zip = bytes_start_with(start, kZipMark), is_json = is_coco(start);
  const int limit = is_json ? MAX_COCO_MEGABYTES : MAX_PACKED_MEGABYTES;
  if (!(is_json || is_zip || bytes_start_with(start, kExrMark)) || size <= (size_t)limit << 20)
    return true;
  return FAIL(error, ERROR_INPUT, "is over the limit of %d MB; %s", limit,
              is_json  ? "save the annotations of this image alone"
              : is_zip ? "save this view alone, with numpy.savez_compressed"
                       : "save this channel alone");
}

static bool check_large_file(Arena* arena, const char* path, const ImageQuery* query,
                             Error* error) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size < LARGE_FILE_BYTES)
    return true;
  char* data = NEW(arena, char, START_BYTES + 1);
  FILE* file = fopen(path, "rb");
  if (!file) return true;  // reading it names the cause
  Bytes start = {data, fread(data, 1, START_BYTES, file)};
  (void)fclose(file);
  if (is_netpbm(start)) return netpbm_check(start, error);
  if (!bytes_start_with(start, kNpyMark))
    return check_format_size(start, (size_t)status.st_size, error);
  Array array;
  return npy_take_header(arena, &start, &array, error) && array_check(&array, query, error);
}

// ---- Decoding

static bool decode_raster(Arena* arena, Bytes bytes, const ImageQuery* query, Raster* raster,
                          Error* error) {
  const ImageRole role = query->role;
  if (bytes_start_with(bytes, kZipMark)) return npz_decode(arena, bytes, query, raster, error);
  if (bytes_start_with(bytes, kExrMark)) {
    if (role != IMAGE_COLOR) return exr_decode(arena, bytes, query, raster, error);
    return FAIL(error, ERROR_INPUT, "is an EXR, which holds no 8-bit colours; save it as PNG");
  }
  if (bytes_start_with(bytes, "\x89PNG")) return png_decode(arena, bytes, role, raster, error);
  if (bytes_start_with(bytes, kNpyMark))
    return npy_decode_image(arena, bytes, query, raster, error);
  if (bytes_start_with(bytes, "II") || bytes_start_with(bytes, "MM"))
    return tiff_decode(arena, bytes, query, raster, error);
  if (is_netpbm(bytes)) return netpbm_decode(arena, bytes, raster, error);
  if (!bytes_start_with(bytes, "\xff\xd8")) {
    return FAIL(error, ERROR_INPUT,
                "is not a PNG or JPEG image, nor TIFF, EXR, PGM, PFM, NPY%s; save it as PNG",
                is_mask_role(role) ? ", NPZ or COCO's JSON" : " or NPZ");
  }
  if (role == IMAGE_DEPTH) {
    return FAIL(error, ERROR_INPUT,
                "is a JPEG, which can only be a preview of depth; save the raw depth as a 16-bit "
                "grey PNG, or as floats in an NPY or EXR");
  }
  if (role == IMAGE_LABELS)
    return FAIL(error, ERROR_INPUT,
                "is a JPEG, which alters pixel values; save the original as PNG");
  return jpeg_decode(arena, bytes, raster, error);
}

// Whether an image that was given as labels is one mask's logits, or its probabilities in a stack
// of one.
static bool is_soft_mask(const Raster* raster) {
  if (raster->channels > 1 || !number_is_float(raster->type)) return false;
  const SampleRange range = raster_range(raster, 0, 1);
  return !range.is_whole && (range.least < 0 || (raster->layers && range.most <= 1));
}

bool image_file_wrap(const Raster* raster, ImageRole role, ImageFile* file, Error* error) {
  *file = (ImageFile){.raster = *raster};
  if (!image_check_size(raster->width, raster->height, error) ||
      (raster->layers && !image_check_stack(raster->layers, raster->width, raster->height, error)))
    return false;
  file->mask_count =
      raster->layers > 1 ? raster->layers : role == IMAGE_LABELS && is_soft_mask(raster);
  // An image with a batch axis is read as one without.
  if (!file->mask_count) file->raster.layers = 0;
  return true;
}

bool image_file_decode(Arena* arena, Bytes bytes, const ImageQuery* query, ImageFile* file,
                       Error* error) {
  *file = (ImageFile){0};
  if (!check_format_size(bytes, bytes.size, error)) return false;
  if (is_mask_role(query->role) && is_coco(bytes)) {
    if (!coco_decode(arena, bytes, query, &file->coco, error)) return false;
    file->mask_count = file->coco.count;
    return true;
  }
  Raster raster;
  return decode_raster(arena, bytes, query, &raster, error) &&
         image_file_wrap(&raster, query->role, file, error);
}

bool image_file_read(Inputs* inputs, Arena* arena, const char* path, ImageQuery query,
                     ImageFile* file, Error* error) {
  Bytes bytes;
  path = image_path_split(arena, path, &query.part);
  return check_large_file(arena, path, &query, error) &&
         inputs_read(inputs, arena, path, &bytes, error) &&
         image_file_decode(arena, bytes, &query, file, error);
}

// ---- Its images

static bool check_layer(const Raster* layer, Error* error) {
  if (number_is_float(layer->type) || layer->palette) return true;
  double first = 0;
  bool has_second = false;
  for (size_t i = 0; i < raster_pixels(layer); i++) {
    const double value = raster_sample(layer, i, 0);
    if (value >= SOFT_MASK_LEVELS) return true;
    if (first <= 0) first = value;
    has_second |= value > 0 && value != first;
  }
  return !has_second || FAIL(error, ERROR_INPUT,
                             "holds several labels, as a frame of a sequence does; save this "
                             "view's label image alone, or one object in each layer");
}

bool image_file_mask(Arena* arena, const ImageFile* file, int index, Image* image, Error* error) {
  Raster layer = {0};
  if (!file->coco.count) layer = raster_layer(&file->raster, index);
  if ((file->coco.count ? coco_draw(arena, &file->coco, index, &layer, error)
                        : check_layer(&layer, error)) &&
      image_from_raster(arena, &layer, IMAGE_SILHOUETTE, image, error))
    return true;
  error_prefix(error, "mask %d: ", index + 1);
  return false;
}

bool image_file_single(Arena* arena, const ImageFile* file, ImageRole role, Image* image,
                       Error* error) {
  if (!file->mask_count) return image_from_raster(arena, &file->raster, role, image, error);
  if (file->mask_count == 1) return image_file_mask(arena, file, 0, image, error);
  return FAIL(error, ERROR_INPUT,
              "holds %d masks; give it as the view's \"mask\", and the object its place in the "
              "file as \"mask_id\", from 1",
              file->mask_count);
}
