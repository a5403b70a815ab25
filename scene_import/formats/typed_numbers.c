#include <string.h>

#include "scene_import/formats/text.h"
#include "scene_import/formats/typed_text.h"

// A 4×4 matrix at full precision, with wide columns, has a tenth of this.
enum { LONGEST_TEXT = 4096 };

// The x is that of 640x480.
#define SEPARATORS " \t\r\n;|[](){}\"'x"

// How the commas of a text are read, and what was seen of them.
typedef struct {
  bool is_decimal;
  bool has_point, has_thousands, has_decimal;
} Commas;

// The next number or other word; empty at the end.
static Bytes take_item(Bytes* text, bool is_decimal) {
  take_span(text, SEPARATORS ",");
  size_t size = 0;
  for (; size < text->size; size++) {
    const char c = text->data[size];
    const bool joins =
        is_decimal && size + 1 < text->size && is_among(text->data[size + 1], DIGITS);
    const bool is_unit = c == 'x' && size && is_among(text->data[size - 1], LETTERS);
    if ((is_among(c, SEPARATORS) && !is_unit) || (c == ',' && !joins) || (c == '*' && size)) break;
    if (c == '*') return take(text, 1);
  }
  return take(text, size);
}

// C's suffix, and the unit of a camera's numbers.
static Bytes without_suffix(Bytes item) {
  Bytes suffix = item;
  const Bytes number = take_span(&suffix, DIGITS "+-.,eE");
  const bool is_known = is_word(suffix, "px") || is_word(suffix, "pixel") ||
                        is_word(suffix, "pixels") || is_word(suffix, "f");
  return is_known ? number : item;
}

static int read_numbers(Bytes text, double* numbers, int most, Commas* commas) {
  int count = 0;
  double factor = 1;
  for (Bytes item; (item = take_item(&text, commas->is_decimal)).size;) {
    item = without_suffix(item);
    if (!item.size || is_word(item, "...")) continue;
    if (is_word(item, "*") && count == 1) {  // MATLAB prints a common factor first
      factor = numbers[--count];
      continue;
    }
    if (count == most || !word_decimal(item, &numbers[count])) return TYPED_NO_NUMBERS;
    numbers[count++] *= factor;
    commas->has_point |= memchr(item.data, '.', item.size) != NULL;
    if (!memchr(item.data, ',', item.size)) continue;
    // A camera's numbers are below 10,000.
    *(thousands_before_comma(item) == 1 ? &commas->has_thousands : &commas->has_decimal) = true;
  }
  return count;
}

int typed_numbers(Bytes text, double* numbers, int least, int most) {
  if (text.size > LONGEST_TEXT) return TYPED_NO_NUMBERS;
  Commas commas = {.is_decimal = true};
  const int count = read_numbers(text, numbers, most, &commas);
  if (count < least || commas.has_point) return read_numbers(text, numbers, most, &(Commas){0});
  return commas.has_thousands && !commas.has_decimal ? TYPED_AMBIGUOUS : count;
}
