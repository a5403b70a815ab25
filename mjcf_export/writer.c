#include "mjcf_export/writer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void writer_add(Writer* writer, const char* format, ...) {
  for (;;) {
    size_t room = writer->capacity - writer->size;
    va_list arguments;
    va_start(arguments, format);
    int length =
        vsnprintf(writer->data ? writer->data + writer->size : NULL, room, format, arguments);
    va_end(arguments);
    if (length < 0) out_of_memory();
    if ((size_t)length < room) {
      writer->size += (size_t)length;
      return;
    }
    writer->capacity = 2 * (writer->size + (size_t)length + 1);
    char* larger = NEW(writer->arena, char, writer->capacity);
    if (writer->data) memcpy(larger, writer->data, writer->size);
    writer->data = larger;
  }
}

const char* escape_xml(Arena* arena, const char* string) {
  Writer writer = {.arena = arena};
  for (const char* c = string; *c; c++) {
    const char* entity = *c == '&'   ? "amp"
                         : *c == '<' ? "lt"
                         : *c == '>' ? "gt"
                         : *c == '"' ? "quot"
                                     : NULL;
    if (entity) {
      writer_add(&writer, "&%s;", entity);
    } else {
      writer_add(&writer, (unsigned char)*c < ' ' ? "&#%d;" : "%c", *c);
    }
  }
  return writer.data ? writer.data : "";
}
