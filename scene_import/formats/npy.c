// NumPy's array files: a Python dictionary, then the samples.
#include <math.h>
#include <string.h>

#include "scene_import/formats/codecs.h"
#include "scene_import/formats/text.h"

enum { VERSION_AT = 6, LENGTH_AT = 8 };

// What follows the key's colon; empty if it is not there.
static Bytes value_of(const char* header, const char* key) {
  const char* at = strstr(header, key);
  Bytes rest = bytes_of(at ? at : "");
  take_until(&rest, ':');
  return trim(rest);
}

static bool read_type(Bytes value, Array* array, Error* error) {
  // A quote, the byte order, the kind, the size and a quote.
  const char* d = value.size >= 5 ? value.data : "     ";
  array->is_swapped = d[1] == (machine_is_big_endian() ? '<' : '>');
  array->is_bool = d[2] == 'b';
  char kind = d[2];
  if (array->is_bool) kind = 'u';
  if (d[0] == d[4] && kind != 'U' && number_type(kind, (size_t)(d[3] - '0'), &array->type))
    return true;
  return FAIL(error, ERROR_INPUT,
              "holds no plain numbers; save it as an array of floats, integers or booleans");
}

static bool read_shape(Bytes value, bool is_by_columns, Array* array, Error* error) {
  double lengths[MOST_AXES], step = 1;
  array->rank = text_numbers(take_until(&value, ')'), lengths, MOST_AXES);
  if (array->rank < 1) return FAIL_DAMAGED(error, "NPY", "it has no shape");
  for (int k = 0; k < array->rank; k++) {
    const int i = is_by_columns ? k : array->rank - 1 - k;
    if (!(lengths[i] >= 0) || lengths[i] != floor(lengths[i]))
      return FAIL_DAMAGED(error, "NPY", "a wrong shape");
    array->axes[i] = (Axis){lengths[i], step};
    step *= lengths[i];
  }
  return true;
}

bool npy_take_header(Arena* arena, Bytes* bytes, Array* array, Error* error) {
  if (bytes->size < LENGTH_AT + sizeof(uint32_t))
    return FAIL_DAMAGED(error, "NPY", "it ends early");
  NumberType length_type = bytes->data[VERSION_AT] == 1 ? NUMBER_UINT16 : NUMBER_UINT32;
  size_t length = (size_t)number_at(bytes->data + LENGTH_AT, length_type, machine_is_big_endian());
  take(bytes, LENGTH_AT + number_size(length_type));
  if (length > bytes->size) return FAIL_DAMAGED(error, "NPY", "it ends early");
  const char* header = bytes_text(arena, take(bytes, length));
  *array = (Array){0};
  const bool is_by_columns = bytes_start_with(value_of(header, "fortran_order"), "True");
  return read_type(value_of(header, "descr"), array, error) &&
         read_shape(value_of(header, "shape"), is_by_columns, array, error);
}

bool npy_decode_image(Arena* arena, Bytes bytes, const ImageQuery* query, Raster* raster,
                      Error* error) {
  Array array;
  if (!npy_take_header(arena, &bytes, &array, error) || !array_check(&array, query, error))
    return false;
  if (array_bytes(&array) > (double)bytes.size) return FAIL_DAMAGED(error, "NPY", "it ends early");
  return array_raster(arena, &array, bytes.data, query, raster, error);
}
