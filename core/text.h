// Text that grows, and comparing texts.
#ifndef ATREST_CORE_TEXT_H_
#define ATREST_CORE_TEXT_H_

#include <string.h>

#include "core/arena.h"

/// Starts as `{.arena = arena}`. Once anything was added, `data` ends in a zero byte.
typedef struct {
  Arena* arena;
  char* data;
  size_t size, capacity;
} Text;

void text_add_bytes(Text* text, const char* bytes, size_t count);

static inline void text_add(Text* text, const char* part) {
  text_add_bytes(text, part, strlen(part));
}

void text_format(Text* text, const char* format, ...) __attribute__((format(printf, 2, 3)));

/// As the formats "%ld", "%.9g" and "%.*f" would, at a tenth of the cost: for the numbers of a
/// mesh. Nine digits hold a float in full. `decimals` is from 1 to 9.
void text_add_integer(Text* text, long value);
void text_add_float(Text* text, float value);
void text_add_fixed(Text* text, double value, int decimals);

/// So that it stays text in HTML and XML, also in an attribute. NULL adds nothing.
void text_add_markup(Text* text, const char* part);
const char* escape_markup(Arena* arena, const char* part);

/// As one cell of a CSV file. What a spreadsheet would take for a formula gets an apostrophe first.
void text_add_csv(Text* text, const char* part);

/// With spaces for control characters, for a terminal.
void text_add_printable(Text* text, const char* part);

/// A copy in another arena, with no room to spare.
const char* text_copy(Arena* arena, const Text* text);

/// False if either is NULL.
bool texts_match(const char* a, const char* b);

#endif  // ATREST_CORE_TEXT_H_
