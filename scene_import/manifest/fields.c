#include "scene_import/manifest/fields.h"

#include <ctype.h>
#include <string.h>

#include "scene_import/formats/json_file.h"
#include "scene_import/formats/text.h"

// Only this many letters of a field's name are compared.
enum { MAX_COMPARED = 32 };

#define SPELLING "with a decimal point and no comma or unit"

Fields fields_child(Fields parent, const char* key) {
  parent.json = field_get(parent, key);
  parent.where = arena_format(parent.arena, "%s: \"%s\"", parent.where, key);
  return parent;
}

Fields fields_at(Fields parent, const char* key, int index) {
  parent.json = json_array_get(field_get(parent, key), (size_t)index);
  if (!parent.json) parent.json = json_null();
  parent.where = arena_format(parent.arena, "%s: %s[%d]", parent.where, key, index);
  return parent;
}

json_t* field_get(Fields fields, const char* key) {
  json_t* value = json_object_get(fields.json, key);
  return json_is_null(value) ? NULL : value;
}

const char* json_show(Arena* arena, const json_t* value) {
  switch (json_typeof(value)) {
    case JSON_OBJECT:
      return "an object";
    case JSON_ARRAY:
      return arena_format(arena, "a list of %zu", json_array_size(value));
    case JSON_STRING:
      if (json_is_non_finite(value)) return json_string_value(value);
      return arena_format(arena, "the text \"%.40s\"", json_string_value(value));
    case JSON_TRUE:
      return "true";
    case JSON_FALSE:
      return "false";
    case JSON_NULL:
      return "null";
    default:
      return arena_format(arena, "%.10g", json_number_value(value));
  }
}

static bool fail_value(Fields fields, const char* key, const char* meaning) {
  return FIELDS_FAIL(fields, "\"%s\" is %s; give %s", key,
                     json_show(fields.arena, field_get(fields, key)), meaning);
}

// The Levenshtein distance, ignoring the letter case of `typed`.
static int edit_distance(const char* typed, const char* known) {
  int row[MAX_COMPARED + 1];
  int typed_size = (int)strnlen(typed, MAX_COMPARED),
      known_size = (int)strnlen(known, MAX_COMPARED);
  for (int k = 0; k <= MAX_COMPARED; k++) row[k] = k;
  for (int t = 0; t < typed_size; t++) {
    int diagonal = row[0]++;
    for (int k = 0; k < known_size; k++) {
      int replaced = diagonal + (tolower((unsigned char)typed[t]) != known[k]);
      diagonal = row[k + 1];
      row[k + 1] = imin(replaced, 1 + imin(row[k], row[k + 1]));
    }
  }
  return row[known_size];
}

static const char* nearest_name(const char* typed, const char* const* known) {
  const char* nearest = *known;
  for (; *known; known++) {
    if (strcmp(typed, *known) == 0) return *known;
    if (edit_distance(typed, *known) < edit_distance(typed, nearest)) nearest = *known;
  }
  return nearest;
}

bool fields_check(Fields fields, const char* const* known) {
  if (!json_is_object(fields.json)) {
    return FIELDS_FAIL(fields, "is %s; give an object with fields such as \"%s\"",
                       json_show(fields.arena, fields.json), known[0]);
  }
  for (void* at = json_object_iter(fields.json); at; at = json_object_iter_next(fields.json, at)) {
    const char *key = json_object_iter_key(at), *nearest = nearest_name(key, known);
    if (strcmp(key, nearest) == 0) continue;
    import_warn(fields.options, fields.where,
                "unknown field \"%.60s\" is ignored; did you mean \"%s\"?", key, nearest);
  }
  return true;
}

bool field_require(Fields fields, const char* key, const char* meaning) {
  if (field_get(fields, key)) return true;
  return FIELDS_FAIL(fields, "\"%s\" is missing; give %s", key, meaning);
}

bool field_optional(Fields fields, const char* key, const double** number) {
  const json_t* value = field_get(fields, key);
  if (!value) return true;
  double given = 0;
  if (!json_as_number(value, &given)) return fail_value(fields, key, "a finite number, " SPELLING);
  *number = COPY(fields.arena, double, &given, 1);
  return true;
}

bool field_number(Fields fields, const char* key, Range range, double* number) {
  const double* given = NULL;
  if (!field_optional(fields, key, &given) ||
      !check_number(fields.error, fields.where, arena_format(fields.arena, "\"%s\"", key), range,
                    given))
    return false;
  if (given) *number = *given;
  return true;
}

bool field_integer(Fields fields, const char* key, Range range, int* integer) {
  double number = *integer;
  if (!field_number(fields, key, range, &number)) return false;
  if (number != floor(number)) return fail_value(fields, key, "a whole number");
  *integer = (int)number;
  return true;
}

bool field_required_number(Fields fields, const char* key, Range range, double* number) {
  return field_require(fields, key, range.meaning) && field_number(fields, key, range, number);
}

bool field_list_size(Fields fields, const char* key, int most, int* count) {
  size_t size = json_array_size(field_get(fields, key));
  if (size == 0) {
    return FIELDS_FAIL(fields, "\"%s\" is missing, empty or not a list; give one or more in [ ]",
                       key);
  }
  if (size > (size_t)most)
    return FIELDS_FAIL(fields, "\"%s\" has %zu entries; give at most %d", key, size, most);
  *count = (int)size;
  return true;
}

bool field_choice(Fields fields, const char* key, const char* const* words, int* choice) {
  const json_t* value = field_get(fields, key);
  if (!value) return true;
  const char* listed = "";
  for (int i = 0; words[i]; i++) {
    if (json_is_string(value) && strcmp(json_string_value(value), words[i]) == 0) {
      *choice = i;
      return true;
    }
    listed = arena_format(fields.arena, "%s%s\"%s\"", listed, i ? " or " : "", words[i]);
  }
  return fail_value(fields, key, listed);
}

bool field_flag(Fields fields, const char* key, bool* flag) {
  const json_t* value = field_get(fields, key);
  if (!value) return true;
  const Bytes word =
      bytes_of(json_is_string(value) ? json_string_value(value) : json_show(fields.arena, value));
  if (!is_word(word, "true") && !is_word(word, "false"))
    return fail_value(fields, key, "true or false");
  *flag = is_word(word, "true");
  return true;
}

bool field_text(Fields fields, const char* key, const json_t* value, const char** text) {
  if (!value || json_is_null(value)) return true;
  *text = json_string_value(value);
  return *text || FIELDS_FAIL(fields, "\"%s\" is %s; give some text in quotes", key,
                              json_show(fields.arena, value));
}

static bool read_list(Fields fields, const char* key, const json_t* list, double* numbers) {
  for (size_t i = 0; i < json_array_size(list); i++) {
    const json_t* value = json_array_get(list, i);
    if (json_as_number(value, &numbers[i])) continue;
    return FIELDS_FAIL(fields, "\"%s\" holds %s; give finite numbers, " SPELLING, key,
                       json_show(fields.arena, value));
  }
  return true;
}

bool field_numbers(Fields fields, const char* key, int count, const double** numbers) {
  const json_t* list = field_get(fields, key);
  if (!list) return true;
  if (json_array_size(list) != (size_t)count)
    return fail_value(fields, key, arena_format(fields.arena, "a list of %d numbers", count));
  double* room = NEW(fields.arena, double, count);
  *numbers = room;
  return read_list(fields, key, list, room);
}

bool field_matrix(Fields fields, const char* key, const double** matrix) {
  const json_t* list = field_get(fields, key);
  if (!list || json_array_size(list) == 16) return field_numbers(fields, key, 16, matrix);
  double* m = NEW(fields.arena, double, 16);
  *matrix = m;
  for (size_t row = 0; row < 4; row++) {
    if (json_array_size(list) != 4 || json_array_size(json_array_get(list, row)) != 4) {
      return FIELDS_FAIL(fields, "\"%s\" is not a 4x4 matrix; give 4 rows of 4 numbers, or all 16",
                         key);
    }
    if (!read_list(fields, key, json_array_get(list, row), m + 4 * row)) return false;
  }
  return true;
}
