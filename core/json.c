#include "core/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DIGITS = 9 };

json_t* value_number(double value) {
  return isfinite(value) ? json_real(value) : json_null();
}

// A warning may quote a path that is not UTF-8. JSON cannot hold that, so such bytes become '?'.
json_t* value_text(const char* value) {
  if (!value) return json_null();
  json_t* string = json_string(value);
  char* ascii = string ? NULL : strdup(value);
  if (!ascii) return string;
  for (char* c = ascii; *c; c++)
    if ((unsigned char)*c > 127) *c = '?';
  string = json_string(ascii);
  free(ascii);
  return string;
}

json_t* array_append(json_t* array, json_t* item) {
  if (json_array_append_new(array, item) == 0) return array;
  json_decref(array);
  return NULL;
}

json_t* value_numbers(const double* values, int count) {
  json_t* array = json_array();
  for (int i = 0; i < count; i++) array = array_append(array, value_number(values[i]));
  return array;
}

json_t* value_rows(const double* values, int rows, int columns) {
  json_t* array = json_array();
  for (int r = 0; r < rows; r++, values += columns)
    array = array_append(array, value_numbers(values, columns));
  return array;
}

json_t* value_texts(const char* const* items, int count) {
  json_t* array = json_array();
  for (int i = 0; i < count; i++) array = array_append(array, value_text(items[i]));
  return array;
}

json_t* value_object(const Member* members) {
  json_t* object = json_object();
  int failures = 0;
  for (; members->key; members++)
    failures += json_object_set_new(object, members->key, members->value) != 0;
  if (failures == 0) return object;
  json_decref(object);
  return NULL;
}

static void release_json(void* json) {
  json_decref(json);
}

json_t* json_owned(Arena* arena, json_t* value) {
  if (!value) out_of_memory();
  arena_defer(arena, release_json, value);
  return value;
}

const char* value_dump(Arena* arena, json_t* root) {
  const size_t flags = JSON_INDENT(2) | JSON_REAL_PRECISION(DIGITS);
  size_t size = json_dumpb(json_owned(arena, root), NULL, 0, flags);
  char* json = NEW(arena, char, size + 2);
  if (size == 0 || json_dumpb(root, json, size, flags) != size) out_of_memory();
  json[size] = '\n';
  return json;
}
