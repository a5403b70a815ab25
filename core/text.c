#include "core/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { FIRST_CAPACITY = 64 };

static void reserve(Text* text, size_t count) {
  if (text->size + count < text->capacity) return;
  text->capacity = 2 * (text->size + count) + FIRST_CAPACITY;
  char* data = NEW(text->arena, char, text->capacity);
  if (text->size > 0) memcpy(data, text->data, text->size);
  text->data = data;
}

void text_add_bytes(Text* text, const char* bytes, size_t count) {
  reserve(text, count);
  memcpy(text->data + text->size, bytes, count);
  text->size += count;
  text->data[text->size] = '\0';
}

void text_format(Text* text, const char* format, ...) {
  for (size_t needed = 0;;) {
    reserve(text, needed);
    size_t room = text->capacity - text->size;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text->data + text->size, room, format, arguments);
    va_end(arguments);
    if (length < 0) out_of_memory();
    needed = (size_t)length;
    if (needed >= room) continue;
    text->size += needed;
    return;
  }
}

static const double kPowersOfTen[] = {1,   1e1, 1e2, 1e3,  1e4,  1e5, 1e6,
                                      1e7, 1e8, 1e9, 1e10, 1e11, 1e12};

// The last `decimals` of the digits come after the point.
static void add_digits(Text* text, bool is_negative, uint64_t digits, int decimals) {
  char room[32], *const end = room + sizeof room, *start = end;
  for (int place = 0; digits > 0 || place <= decimals; place++, digits /= 10) {
    if (place == decimals && decimals > 0) *--start = '.';
    *--start = (char)('0' + digits % 10);
  }
  if (is_negative) *--start = '-';
  text_add_bytes(text, start, (size_t)(end - start));
}

void text_add_integer(Text* text, long value) {
  add_digits(text, value < 0, value < 0 ? -(uint64_t)value : (uint64_t)value, 0);
}

// A float times a power of ten up to the twelfth is exact as a double, so it rounds as in printf.
void text_add_float(Text* text, float value) {
  const double size = fabsf(value);
  if (!(size >= 1e-4 && size < 1e9)) {
    text_format(text, "%.9g", value);
    return;
  }
  int decimals = 12;
  while (size * kPowersOfTen[decimals] >= 1e9) decimals--;
  uint64_t digits = (uint64_t)llrint(size * kPowersOfTen[decimals]);
  for (; decimals > 0 && digits % 10 == 0; decimals--) digits /= 10;
  add_digits(text, value < 0, digits, decimals);
}

void text_add_fixed(Text* text, double value, int decimals) {
  const double scaled = fabs(value) * kPowersOfTen[decimals], whole = rint(scaled);
  // The product is rounded, so where it falls midway it does not tell which way to go.
  if (scaled < 1e15 && fabs(scaled - whole) != 0.5) {
    add_digits(text, signbit(value), (uint64_t)whole, decimals);
  } else {
    text_format(text, "%.*f", decimals, value);
  }
}

void text_add_markup(Text* text, const char* part) {
  for (const char* c = part; c && *c; c++) {
    if (strchr("<>&\"'", *c) || (unsigned char)*c < ' ') {
      text_format(text, "&#%d;", *c);
    } else {
      text_add_bytes(text, c, 1);
    }
  }
}

const char* escape_markup(Arena* arena, const char* part) {
  Text text = {.arena = arena};
  text_add_markup(&text, part);
  return text.data ? text.data : "";
}

void text_add_csv(Text* text, const char* part) {
  const char* quote = strpbrk(part, ",\"\r\n") ? "\"" : "";
  text_add(text, quote);
  if (strspn(part, "=+-@\t\r")) text_add(text, "'");
  for (const char* c = part; *c; c++) {
    if (*c == '"') text_add(text, "\"");
    text_add_bytes(text, c, 1);
  }
  text_add(text, quote);
}

void text_add_printable(Text* text, const char* part) {
  for (const char* c = part; *c; c++)
    text_add_bytes(text, (unsigned char)*c < ' ' || *c == '\x7f' ? " " : c, 1);
}

const char* text_copy(Arena* arena, const Text* text) {
  return text->data ? COPY(arena, char, text->data, text->size + 1) : "";
}

bool texts_match(const char* a, const char* b) {
  return a && b && strcmp(a, b) == 0;
}
