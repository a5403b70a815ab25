#include "mjcf_export/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void text_add(Text* text, const char* format, ...) {
  for (;;) {
    size_t room = text->capacity - text->size;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text->data ? text->data + text->size : NULL, room, format, arguments);
    va_end(arguments);
    if (length < 0) out_of_memory();
    if ((size_t)length < room) {
      text->size += (size_t)length;
      return;
    }
    text->capacity = 2 * (text->size + (size_t)length + 1);
    char* larger = NEW(text->arena, char, text->capacity);
    if (text->data) memcpy(larger, text->data, text->size);
    text->data = larger;
  }
}

const char* text_for_xml(Arena* arena, const char* string) {
  Text text = {.arena = arena};
  for (const char* c = string; *c; c++) {
    const char* entity = *c == '&'   ? "amp"
                         : *c == '<' ? "lt"
                         : *c == '>' ? "gt"
                         : *c == '"' ? "quot"
                                     : NULL;
    if (entity) {
      text_add(&text, "&%s;", entity);
    } else {
      text_add(&text, (unsigned char)*c < ' ' ? "&#%d;" : "%c", *c);
    }
  }
  return text.data ? text.data : "";
}
