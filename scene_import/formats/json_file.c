#include "scene_import/formats/json_file.h"

#include <string.h>

#include "geometry/vec.h"
#include "scene_import/formats/json_relax.h"
#include "scene_import/formats/text.h"
#include "scene_import/limits.h"

// A thousand times the manifest of a large scene.
enum { MAX_JSON_MEGABYTES = 64 };
// How much of a field's name a syntax error quotes.
enum { MAX_QUOTED = 60 };

// Length of the string that starts at `at`, with its quotes; 1 for any other character.
static size_t token_size(Bytes text, size_t at) {
  if (text.data[at] != '"') return 1;
  size_t end = at + 1;
  while (end < text.size && text.data[end] != '"') end += text.data[end] == '\\' ? 2 : 1;
  return (end < text.size ? end + 1 : text.size) - at;
}

bool json_is_non_finite(const json_t* value) {
  return json_is_string(value) && is_non_finite_word(bytes_of(json_string_value(value)));
}

bool json_as_number(const json_t* value, double* number) {
  *number = json_number_value(value);
  if (!json_is_string(value)) return json_is_number(value);
  const Bytes word = trim(bytes_of(json_string_value(value)));
  return !thousands_before_comma(word) && word_decimal(word, number) && isfinite(*number);
}

// The last field name, with its quotes, that starts before `position`; may be empty.
static Bytes field_before(Bytes text, size_t position) {
  Bytes string = {"", 0}, field = string;
  for (size_t at = 0; at < position && at < text.size; at += token_size(text, at)) {
    if (text.data[at] == '"') string = (Bytes){text.data + at, token_size(text, at)};
    if (text.data[at] == ':') field = string;
  }
  return field;
}

static const char* syntax_fix(const json_error_t* fault, Bytes text) {
  // A cut inside a word or a number reads as a wrong token that runs to the end.
  bool ends_open =
      text.size && (size_t)fault->position >= text.size && !strchr("}]", text.data[text.size - 1]);
  switch (ends_open ? json_error_premature_end_of_input : json_error_code(fault)) {
    case json_error_premature_end_of_input:
      return "the file is truncated; copy or save it again";
    case json_error_invalid_utf8:
      return "save the file as JSON text in UTF-8";
    case json_error_duplicate_key:
      return "give each field once";
    case json_error_numeric_overflow:
      return "give a finite number";
    default:
      return "write JSON: text in quotes, a comma between two values, and decimal points";
  }
}

static int nesting_step(char c) {
  return (c == '{' || c == '[') - (c == '}' || c == ']');
}

static bool is_too_deep(Bytes text) {
  int depth = 0;
  for (size_t at = 0; at < text.size && depth <= MAX_NESTING; at += token_size(text, at))
    depth += nesting_step(text.data[at]);
  return depth > MAX_NESTING;
}

Bytes json_text(Arena* arena, Bytes file) {
  if (file.size >> 20 >= MAX_JSON_MEGABYTES) file.size = (size_t)MAX_JSON_MEGABYTES << 20;
  Bytes text = file;
  (void)text_decode(arena, file, &text, &(Error){0});
  return json_relax(arena, bytes_skip_bom(text));
}

bool json_text_has_key(Bytes text, const char* key) {
  text = trim(text);
  if (!bytes_start_with(text, "{")) return false;
  for (ptrdiff_t depth = 0; text.size;) {
    Bytes token = take(&text, token_size(text, 0));
    depth += nesting_step(token.data[0]);
    if (depth == 1 && token.size == strlen(key) + 2 &&
        memcmp(token.data + 1, key, strlen(key)) == 0 && bytes_start_with(trim(text), ":")) {
      return true;
    }
  }
  return false;
}

int json_flatten(const json_t* list, double* numbers, int most) {
  int count = 0;
  for (size_t r = 0; r < json_array_size(list); r++) {
    const json_t* row = json_array_get(list, r);
    for (size_t c = 0; c < (json_is_array(row) ? json_array_size(row) : 1); c++) {
      const json_t* value = json_is_array(row) ? json_array_get(row, c) : row;
      if (count == most || !(json_is_number(value) || json_is_non_finite(value))) return -1;
      numbers[count++] = json_is_number(value) ? json_number_value(value) : NAN;
    }
  }
  return count;
}

bool json_file_read(Inputs* inputs, Arena* arena, const char* path, json_t** root, Error* error) {
  Bytes text;
  return inputs_read(inputs, arena, path, &text, error) && json_parse(arena, text, root, error);
}

bool json_parse(Arena* arena, Bytes text, json_t** root, Error* error) {
  if (text.size >> 20 >= MAX_JSON_MEGABYTES) {
    return FAIL(error, ERROR_INPUT, "the file is larger than %d MB; name the scene's manifest",
                MAX_JSON_MEGABYTES);
  }
  if (!text_decode(arena, text, &text, error)) return false;
  text = json_relax(arena, text);
  if (is_too_deep(text))
    return FAIL(error, ERROR_INPUT, "is nested more than %d deep; check its brackets", MAX_NESTING);
  json_error_t fault;
  *root =
      json_loadb(text.data, text.size, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &fault);
  if (*root) {
    json_owned(arena, *root);
    return true;
  }
  if (json_error_code(&fault) == json_error_out_of_memory) out_of_memory();
  Bytes field = field_before(text, (size_t)fault.position);
  return FAIL(error, ERROR_INPUT, "line %d, column %d%s%.*s: %s; %s", fault.line, fault.column,
              field.size ? ", after " : "", imin((int)field.size, MAX_QUOTED), field.data,
              fault.text, syntax_fix(&fault, text));
}
