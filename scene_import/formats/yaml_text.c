#include "scene_import/formats/yaml_text.h"

#include <math.h>
#include <yaml.h>

#include "core/json.h"
#include "scene_import/formats/text.h"
#include "scene_import/limits.h"

// A 4×4 matrix.
enum { LONGEST_ALIAS = 16 };

typedef struct {
  Arena* arena;
  yaml_parser_t parser;
  yaml_event_t event;
  json_t* open[MAX_NESTING + 1];  // the first is a list for the document
  int depth;
  json_t* anchors;
  const char* key;  // of the value that comes next
} Reader;

static void release_reader(void* object) {
  Reader* reader = object;
  yaml_event_delete(&reader->event);
  yaml_parser_delete(&reader->parser);
}

static void add_value(Reader* reader, json_t* value, const yaml_char_t* anchor) {
  json_t* parent = reader->open[reader->depth];
  const char* key = reader->key ? reader->key : "";
  if (json_is_array(parent) ? json_array_append_new(parent, value)
                            : json_object_set_new_nocheck(parent, key, value))
    out_of_memory();
  if (anchor && json_object_set_nocheck(reader->anchors, (const char*)anchor, value))
    out_of_memory();
  reader->key = NULL;
}

// Only a few numbers are copied, so that aliases of aliases cannot blow up.
static json_t* alias_value(Reader* reader) {
  const char* name = (const char*)reader->event.data.alias.anchor;
  json_t* value = json_object_get(reader->anchors, name);
  bool is_short =
      json_is_number(value) || (json_is_array(value) && json_array_size(value) <= LONGEST_ALIAS);
  for (size_t i = 0; is_short && i < json_array_size(value); i++)
    is_short = json_is_number(json_array_get(value, i));
  return is_short ? json_copy(value) : value_text(arena_format(reader->arena, "*%s", name));
}

static void add_scalar(Reader* reader) {
  Bytes text = {(const char*)reader->event.data.scalar.value, reader->event.data.scalar.length};
  double number = 0;
  if (json_is_object(reader->open[reader->depth]) && !reader->key) {
    reader->key = bytes_text(reader->arena, text);
  } else {
    bool is_number = word_number(text, &number) && isfinite(number);
    add_value(reader, is_number ? json_real(number) : value_text(text.data),
              reader->event.data.scalar.anchor);
  }
}

static bool take_event(Reader* reader, Error* error) {
  yaml_event_type_t type = reader->event.type;
  if (type == YAML_SCALAR_EVENT) add_scalar(reader);
  if (reader->key && json_object_get(reader->open[reader->depth], reader->key)) {
    return FAIL(error, ERROR_INPUT, "line %zu: \"%.60s\" comes twice; give each field once",
                reader->event.start_mark.line + 1, reader->key);
  }
  if (type == YAML_ALIAS_EVENT) add_value(reader, alias_value(reader), NULL);
  if (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT) {
    reader->depth--;
    reader->key = NULL;
  }
  if (type != YAML_SEQUENCE_START_EVENT && type != YAML_MAPPING_START_EVENT) return true;
  if (reader->depth == MAX_NESTING)
    return FAIL(error, ERROR_INPUT, "is nested more than %d deep; flatten it", MAX_NESTING);
  json_t* value = type == YAML_MAPPING_START_EVENT ? json_object() : json_array();
  add_value(reader, value,
            type == YAML_MAPPING_START_EVENT ? NULL : reader->event.data.sequence_start.anchor);
  reader->open[++reader->depth] = value;
  return true;
}

json_t* yaml_parse(Arena* arena, Bytes text, Error* error) {
  // OpenCV's first line is no valid directive.
  if (bytes_start_with(text, "%YAML:"))
    while (text.size && text.data[0] != '\n') take(&text, 1);
  Reader* reader = NEW(arena, Reader, 1);
  if (!yaml_parser_initialize(&reader->parser)) out_of_memory();
  arena_defer(arena, release_reader, reader);
  reader->arena = arena;
  reader->anchors = json_owned(arena, json_object());
  reader->open[0] = json_owned(arena, json_array());
  yaml_parser_set_input_string(&reader->parser, (const unsigned char*)text.data, text.size);
  while (reader->event.type != YAML_DOCUMENT_END_EVENT &&
         reader->event.type != YAML_STREAM_END_EVENT) {
    yaml_event_delete(&reader->event);
    if (!yaml_parser_parse(&reader->parser, &reader->event)) {
      if (reader->parser.error == YAML_MEMORY_ERROR) out_of_memory();
      error_set(error, ERROR_INPUT, "line %zu: %s; save it as YAML or JSON in UTF-8",
                reader->parser.problem_mark.line + 1, reader->parser.problem);
      return NULL;
    }
    if (!take_event(reader, error)) return NULL;
  }
  return json_array_size(reader->open[0]) ? json_array_get(reader->open[0], 0) : reader->open[0];
}
