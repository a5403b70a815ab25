// NumPy's array files: a Python dictionary, then the samples.
#include <math.h>
#include <string.h>

#include "scene_import/formats/codecs.h"
#include "scene_import/formats/text.h"

enum { VERSION_AT = 6, LENGTH_AT = 8, MOST_AXES = 8, MOST_CHANNELS = 4 };

// What follows the key's colon; empty if it is not there.
static Bytes value_of(const char* header, const char* key) {
  const char* at = strstr(header, key);
  Bytes rest = bytes_of(at ? at : "");
  take_until(&rest, ':');
  return trim(rest);
}

static bool read_type(Bytes value, Raster* raster, Error* error) {
  // A quote, the byte order, the kind, the size and a quote.
  const char* d = value.size >= 5 ? value.data : "     ";
  raster->is_swapped = d[1] == (machine_is_big_endian() ? '<' : '>');
  char kind = d[2];
  if (kind == 'b') kind = 'u';
  if (d[0] == d[4] && kind != 'U' && number_type(kind, (size_t)(d[3] - '0'), &raster->type))
    return true;
  return FAIL(error, ERROR_INPUT,
              "holds no plain numbers; save it as float32, float64, integers or booleans");
}

// Axes of length 1 in front are a batch of one.
static bool read_shape(Bytes value, Raster* raster, Error* error) {
  double axes[MOST_AXES + 2];
  int count = text_numbers(take_until(&value, ')'), axes, MOST_AXES), first = 0;
  if (count < 1) return FAIL_DAMAGED(error, "NPY", "it has no shape");
  for (int i = 0; i < count; i++)
    if (!(axes[i] >= 0) || axes[i] != floor(axes[i]))
      return FAIL_DAMAGED(error, "NPY", "a wrong shape");
  while (count - first > 2 && axes[first] == 1) first++;
  axes[count] = axes[count + 1] = 1;
  const double* shape = axes + first;
  if (count - first > 3 || shape[2] < 1 || shape[2] > MOST_CHANNELS)
    return FAIL(error, ERROR_INPUT, "is a stack of images; save one array of height x width");
  if (!image_check_size(shape[1], shape[0], error)) return false;
  raster->height = (int)shape[0];
  raster->width = (int)shape[1];
  raster->channels = (int)shape[2];
  return true;
}

static const void* by_rows(Arena* arena, const Raster* raster) {
  size_t width = (size_t)raster->width, height = (size_t)raster->height;
  size_t channels = (size_t)raster->channels, size = number_size(raster->type);
  char* rows = arena_alloc(arena, height, raster_row_size(raster));
  for (size_t i = 0; i < width * height * channels; i++) {
    size_t v = i % height, u = i / height % width, c = i / height / width;
    memcpy(rows + ((v * width + u) * channels + c) * size, (const char*)raster->samples + i * size,
           size);
  }
  return rows;
}

bool npy_decode(Arena* arena, Bytes bytes, Raster* raster, Error* error) {
  if (bytes.size < LENGTH_AT + sizeof(uint32_t)) return FAIL_DAMAGED(error, "NPY", "it ends early");
  NumberType length_type = bytes.data[VERSION_AT] == 1 ? NUMBER_UINT16 : NUMBER_UINT32;
  size_t length = (size_t)number_at(bytes.data + LENGTH_AT, length_type, machine_is_big_endian());
  take(&bytes, LENGTH_AT + number_size(length_type));
  if (length > bytes.size) return FAIL_DAMAGED(error, "NPY", "it ends early");
  const char* header = bytes_text(arena, take(&bytes, length));
  *raster = (Raster){.samples = bytes.data};
  if (!read_type(value_of(header, "descr"), raster, error) ||
      !read_shape(value_of(header, "shape"), raster, error)) {
    return false;
  }
  if ((size_t)raster->height * raster_row_size(raster) > bytes.size)
    return FAIL_DAMAGED(error, "NPY", "it ends early");
  if (bytes_start_with(value_of(header, "fortran_order"), "True"))
    raster->samples = by_rows(arena, raster);
  return true;
}
