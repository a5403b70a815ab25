#include "scene_import/manifest/json_build.h"

#include <string.h>

json_t* json_put(json_t* object, const char* key, json_t* value) {
  if (json_object_set_new_nocheck(object, key, value) != 0) out_of_memory();
  return value;
}

json_t* json_push(json_t* list, json_t* value) {
  if (json_array_append_new(list, value) != 0) out_of_memory();
  return value;
}

json_t* json_text(const char* text) {
  return text ? json_string_nocheck(text) : json_null();
}

json_t* json_any_number(double number) {
  if (isfinite(number)) return json_real(number);
  return json_text(isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
}

json_t* json_numbers(const double* numbers, int count) {
  if (!numbers) return json_null();
  json_t* list = json_array();
  for (int i = 0; i < count; i++) json_push(list, json_any_number(numbers[i]));
  return list;
}

json_t* json_affine(Affine affine) {
  json_t* rows = json_array();
  for (int r = 0; r < 3; r++) {
    Vec3 row = column(transpose(affine.linear), r);
    json_push(rows, json_numbers((double[]){row.x, row.y, row.z, component(affine.offset, r)}, 4));
  }
  json_push(rows, json_numbers((double[]){0, 0, 0, 1}, 4));
  return rows;
}

json_t* json_manifest(Arena* arena) {
  return json_owned(arena, json_pack("{s:i, s:[], s:[]}", "atrest", 1, "views", "objects"));
}

json_t* json_add_entry(json_t* manifest, const char* key) {
  return json_push(json_object_get(manifest, key), json_object());
}

static bool is_taken(const json_t* objects, const char* name) {
  for (size_t i = 0; i < json_array_size(objects); i++) {
    const char* other = json_string_value(json_object_get(json_array_get(objects, i), "name"));
    if (other && strcmp(other, name) == 0) return true;
  }
  return strcmp(name, "world") == 0;
}

const char* json_unique_name(Arena* arena, const json_t* manifest, const char* name) {
  const char* unique = name;
  for (int number = 2; is_taken(json_object_get(manifest, "objects"), unique); number++) {
    unique = arena_format(arena, "%s_%d", name, number);
  }
  return unique;
}
