// Text that grows in an arena.
#ifndef ATREST_MJCF_EXPORT_WRITER_H_
#define ATREST_MJCF_EXPORT_WRITER_H_

#include "core/arena.h"

/// Starts as `{.arena = arena}`. Once anything is added, `data` ends in a zero byte.
typedef struct {
  Arena* arena;
  char* data;
  size_t size, capacity;
} Writer;

void writer_add(Writer* writer, const char* format, ...) __attribute__((format(printf, 2, 3)));

/// Any string, made safe to stand between double quotes in XML.
const char* escape_xml(Arena* arena, const char* string);

#endif  // ATREST_MJCF_EXPORT_WRITER_H_
