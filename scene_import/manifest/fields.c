#include "scene_import/manifest/fields.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "scene_import/formats/json_file.h"

// No coordinate or scale of a scene comes near this, and products of a few such stay finite.
static const double kLargestEntry = 1e9;
// How far a matrix's last row may be from 0 0 0 1, for rounding in the file.
static const double kLastRowTolerance = 1e-4;
// A matrix whose columns span less of the volume that their lengths allow is singular.
static const double kLeastVolumeShare = 1e-3;
// Only this many letters of a field's name are compared.
enum { MAX_COMPARED = 32 };

void import_warn(const ImportOptions* options, Arena* arena, const char* format, ...) {
  if (!options->warn) return;
  Error* note = NEW(arena, Error, 1);
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(note->message, sizeof note->message, format, arguments);
  va_end(arguments);
  options->warn(options->user, note->message);
}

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

// Levenshtein's distance, blind to the letter case of `typed`.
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
    import_warn(fields.options, fields.arena,
                "%s: unknown field \"%.60s\" is ignored; did you mean \"%s\"?", fields.where, key,
                nearest);
  }
  return true;
}

bool field_require(Fields fields, const char* key, const char* meaning) {
  if (field_get(fields, key)) return true;
  return FIELDS_FAIL(fields, "\"%s\" is missing; give %s", key, meaning);
}

static bool is_within(const json_t* value, double low, double high) {
  return json_is_number(value) && json_number_value(value) >= low &&
         json_number_value(value) <= high;
}

bool field_number(Fields fields, const char* key, Range range, double* number) {
  const json_t* value = field_get(fields, key);
  if (!value) return true;
  if (!is_within(value, range.low, range.high)) {
    return fail_value(fields, key,
                      arena_format(fields.arena, "%s, as a number from %g to %g", range.meaning,
                                   range.low, range.high));
  }
  *number = json_number_value(value);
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
  if (size > (size_t)most) {
    return FIELDS_FAIL(fields, "\"%s\" has %zu entries; give at most %d", key, size, most);
  }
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
  if (!json_is_boolean(value)) return fail_value(fields, key, "true or false, without quotes");
  *flag = json_is_true(value);
  return true;
}

// Those of ASCII, and U+0080 to U+009F in UTF-8.
static bool has_control_character(const char* text) {
  for (const unsigned char* c = (const unsigned char*)text; *c; c++) {
    if (*c < 0x20 || *c == 0x7f || (*c == 0xc2 && c[1] < 0xa0)) return true;
  }
  return false;
}

bool field_text(Fields fields, const char* key, const char** text) {
  const json_t* value = field_get(fields, key);
  if (!value) return true;
  if (!json_string_length(value)) return fail_value(fields, key, "some text in quotes");
  if (has_control_character(json_string_value(value))) {
    return FIELDS_FAIL(fields, "\"%s\" holds a control character, such as \\n or \\t; remove it",
                       key);
  }
  *text = json_string_value(value);
  return true;
}

static bool read_list(Fields fields, const char* key, const json_t* list, double* numbers) {
  for (size_t i = 0; i < json_array_size(list); i++) {
    const json_t* value = json_array_get(list, i);
    if (!is_within(value, -kLargestEntry, kLargestEntry)) {
      return FIELDS_FAIL(fields, "\"%s\" holds %s; give finite numbers below %g, without quotes",
                         key, json_show(fields.arena, value), kLargestEntry);
    }
    numbers[i] = json_number_value(value);
  }
  return true;
}

bool field_numbers(Fields fields, const char* key, int count, double* numbers) {
  const json_t* list = field_get(fields, key);
  if (!list) return true;
  if (json_array_size(list) != (size_t)count) {
    return fail_value(fields, key, arena_format(fields.arena, "a list of %d numbers", count));
  }
  return read_list(fields, key, list, numbers);
}

static bool read_matrix(Fields fields, const char* key, const json_t* list, double m[16]) {
  if (json_array_size(list) == 16) return read_list(fields, key, list, m);
  for (size_t row = 0; row < 4; row++) {
    if (json_array_size(list) != 4 || json_array_size(json_array_get(list, row)) != 4) {
      return FIELDS_FAIL(fields, "\"%s\" is not a 4x4 matrix; give 4 rows of 4 numbers, or all 16",
                         key);
    }
    if (!read_list(fields, key, json_array_get(list, row), m + 4 * row)) return false;
  }
  return true;
}

bool field_affine(Fields fields, const char* key, Affine* affine) {
  const json_t* list = field_get(fields, key);
  double m[16] = {0};
  if (!list) return true;
  if (!read_matrix(fields, key, list, m)) return false;
  Affine a = {{{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}}, {m[3], m[7], m[11]}};
  bool ends_in_one = fabs(m[15] - 1) <= kLastRowTolerance;
  if (!ends_in_one || norm(vec3(m[12], m[13], m[14])) > kLastRowTolerance) {
    if (ends_in_one && norm(a.offset) <= kLastRowTolerance) {
      return FIELDS_FAIL(
          fields, "\"%s\" is transposed: the translation is in its last row; write it by rows",
          key);
    }
    return FIELDS_FAIL(fields, "\"%s\" ends in the row %g %g %g %g; make that 0 0 0 1", key, m[12],
                       m[13], m[14], m[15]);
  }
  double longest = greater(norm(a.linear.x), greater(norm(a.linear.y), norm(a.linear.z)));
  if (fabs(determinant(a.linear)) <= kLeastVolumeShare * pow(longest, 3)) {
    return FIELDS_FAIL(fields, "\"%s\" is singular; put a rotation in its upper left 3x3", key);
  }
  if (determinant(a.linear) < 0) {
    return FIELDS_FAIL(fields, "\"%s\" is mirrored; flip one axis back to make it right-handed",
                       key);
  }
  *affine = a;
  return true;
}
