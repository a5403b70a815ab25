#include "scene_import/formats/json_scan.h"

#include <string.h>

#include "scene_import/formats/text.h"

static const bool kMarks[256] = {
    ['"'] = true, ['{'] = true, ['}'] = true, ['['] = true, [']'] = true};

// Where the first comma or colon outside of all brackets and strings is; else the size, or one more
// if a bracket or a string is left open.
static size_t value_end(Bytes text) {
  ptrdiff_t depth = 0;
  size_t at = 0;
  for (; at < text.size; at++) {
    const char c = text.data[at];
    if (depth && !kMarks[(unsigned char)c]) continue;
    if (c == '"') {
      for (at++; at < text.size && text.data[at] != '"'; at++) at += text.data[at] == '\\';
    } else if ((c == ',' || c == ':') && !depth) {
      return at;
    }
    depth += (c == '{' || c == '[') - (c == '}' || c == ']');
  }
  return text.size + (depth || at > text.size);
}

Bytes json_scan_inside(Bytes value) {
  const bool opens = value.size >= 2 && (value.data[0] == '{' || value.data[0] == '[');
  return opens ? (Bytes){value.data + 1, value.size - 2} : bytes_of("");
}

bool json_scan_is_whole(Bytes text) {
  return text.size >= 2 && text.data[text.size - 1] == (text.data[0] == '{' ? '}' : ']') &&
         value_end(text) == text.size;
}

Bytes json_scan_next(Bytes* inside) {
  const size_t end = value_end(*inside);
  const Bytes value = take(inside, end < inside->size ? end : inside->size);
  take(inside, inside->size > 0);
  return trim(value);
}

void json_scan_members(Bytes object, const char* const* keys, int count, Bytes* values) {
  for (int k = 0; k < count; k++) values[k] = bytes_of("");
  Bytes inside = bytes_start_with(object, "{") ? json_scan_inside(object) : bytes_of("");
  for (int found = 0; inside.size && found < count;) {
    const Bytes name = json_scan_next(&inside), value = json_scan_next(&inside);
    for (int k = 0; k < count; k++) {
      const size_t length = strlen(keys[k]);
      if (name.size != length + 2 || memcmp(name.data + 1, keys[k], length) != 0 ||
          is_word(value, "null"))
        continue;
      values[k] = value;
      found++;
    }
  }
}

Bytes json_scan_member(Bytes object, const char* key) {
  Bytes value;
  json_scan_members(object, &key, 1, &value);
  return value;
}
