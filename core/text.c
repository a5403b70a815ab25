#include "core/text.h"

#include <stdarg.h>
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

void text_add(Text* text, const char* part) {
  text_add_bytes(text, part, strlen(part));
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
