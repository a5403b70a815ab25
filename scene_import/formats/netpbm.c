// PGM and PPM, in text or binary form, and PFM: a mark, the width, the height, and the largest
// value or a scale. The samples follow after one blank.
#include <math.h>
#include <string.h>

#include "scene_import/formats/codecs.h"
#include "scene_import/formats/text.h"

typedef struct {
  Raster raster;  // without samples
  const char* name;
  bool is_text;
} Header;

bool is_netpbm(Bytes bytes) {
  return bytes.size > 2 && bytes.data[0] == 'P' && bytes.data[1] &&
         strchr("2356fF", bytes.data[1]) && (is_blank(bytes.data[2]) || bytes.data[2] == '#');
}

// A comment runs to the end of its line, and may start right after a number.
static bool take_number(Bytes* text, double* number) {
  for (bool is_comment = false; text->size; take(text, 1)) {
    const char c = text->data[0];
    is_comment = c == '#' || (is_comment && c != '\n' && c != '\r');
    if (!is_comment && !is_blank(c)) break;
  }
  size_t size = 0;
  while (size < text->size && !is_blank(text->data[size]) && text->data[size] != '#') size++;
  return size && word_number(take(text, size), number) && isfinite(*number);
}

static bool is_count(double number, double most) {
  return number >= 0 && number <= most && number == floor(number);
}

static bool take_header(Bytes* bytes, Header* header, Error* error) {
  const char kind = take(bytes, 2).data[1];
  const bool is_float = kind == 'f' || kind == 'F', is_color = strchr("36F", kind);
  header->name = is_float ? "PFM" : is_color ? "PPM" : "PGM";
  header->is_text = kind == '2' || kind == '3';
  double width, height, most;
  if (!take_number(bytes, &width) || !take_number(bytes, &height) || !take_number(bytes, &most) ||
      !is_count(width, INFINITY) || !is_count(height, INFINITY) || most == 0 ||
      !(is_float || is_count(most, UINT16_MAX)))
    return FAIL_DAMAGED(error, header->name, "a wrong header");
  if (!image_check_size(width, height, error)) return false;
  // Integers are big-endian, and so are floats unless the scale is negative.
  header->raster = (Raster){(int)width, (int)height, is_color ? 3 : 1,
                            is_float           ? NUMBER_FLOAT32
                            : most > UINT8_MAX ? NUMBER_UINT16
                                               : NUMBER_UINT8,
                            .is_swapped = (most > 0) != machine_is_big_endian()};
  return true;
}

bool netpbm_check(Bytes start, Error* error) {
  Header header;
  return take_header(&start, &header, error);
}

static bool read_text_samples(Arena* arena, Bytes text, const char* name, Raster* raster,
                              Error* error) {
  const size_t count = raster_pixels(raster) * (size_t)raster->channels,
               size = number_size(raster->type);
  if (text.size < 2 * count) return FAIL_DAMAGED(error, name, "it ends early");
  uint8_t* samples = arena_alloc(arena, count, size);
  for (size_t i = 0; i < count; i++) {
    double value;
    if (!take_number(&text, &value) || !is_count(value, size == 1 ? UINT8_MAX : UINT16_MAX))
      return FAIL_DAMAGED(error, name, "a sample is missing or wrong");
    if (size == 2) samples[2 * i] = (uint8_t)((int)value >> 8);
    samples[size * (i + 1) - 1] = (uint8_t)(int)value;
  }
  raster->samples = samples;
  return true;
}

bool netpbm_decode(Arena* arena, Bytes bytes, Raster* raster, Error* error) {
  Header header;
  if (!take_header(&bytes, &header, error)) return false;
  *raster = header.raster;
  if (header.is_text) return read_text_samples(arena, bytes, header.name, raster, error);
  const size_t height = (size_t)raster->height, row_size = raster_row_size(raster);
  if (bytes.size <= height * row_size) return FAIL_DAMAGED(error, header.name, "it ends early");
  // A header that was written as text on Windows ends in two bytes.
  const bool ends_in_two = bytes_start_with(bytes, "\r\n") && bytes.size > height * row_size + 1;
  take(&bytes, 1 + ends_in_two);
  // A further image may follow. Anything else means that the samples are not where they belong.
  const Bytes rest = trim((Bytes){bytes.data + height * row_size, bytes.size - height * row_size});
  if (rest.size && !is_netpbm(rest))
    return FAIL_DAMAGED(error, header.name, "it is longer than its header says");
  raster->samples = bytes.data;
  if (raster->type != NUMBER_FLOAT32) return true;
  char* rows = arena_alloc(arena, height, row_size);  // PFM starts at the bottom
  for (size_t v = 0; v < height; v++)
    memcpy(rows + v * row_size, bytes.data + (height - 1 - v) * row_size, row_size);
  raster->samples = rows;
  return true;
}
