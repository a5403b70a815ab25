// Groups the entries of a typed text into cameras. A new one starts where a name comes again.
#include <string.h>

#include "scene_import/cameras/lens_fields.h"
#include "scene_import/cameras/search.h"
#include "scene_import/formats/text.h"
#include "scene_import/formats/typed_text.h"

// A line of COLMAP's cameras.txt has a model, and then these numbers.
static const char* const kColmap[][2] = {
    {"SIMPLE_PINHOLE", "w h f cx cy"},
    {"PINHOLE", "w h fx fy cx cy"},
    {"SIMPLE_RADIAL", "w h f cx cy k1"},
    {"RADIAL", "w h f cx cy k1 k2"},
    {"OPENCV", "w h fx fy cx cy k1 k2 p1 p2"},
    {"OPENCV_FISHEYE", "w h fx fy cx cy k1 k2 k3 k4"},
    {"FULL_OPENCV", "w h fx fy cx cy k1 k2 p1 p2 k3 k4 k5 k6"}};

typedef struct {
  const char *heading, *key;
  json_t* value;
} Field;

typedef struct {
  Arena* arena;
  LIST(Field) fields;
} Builder;

static TypedExtent extent_of(Arena* arena, const char* name) {
  const Quantity quantity = quantity_named(arena, name);
  if (quantity == QUANTITY_MATRIX || quantity == QUANTITY_PROJECTION ||
      quantity == QUANTITY_COEFFICIENTS)
    return TYPED_LINES;
  return quantity ? TYPED_LINE : TYPED_UNKNOWN;
}

static void add_field(Builder* b, TypedEntry entry, const char* key, json_t* value) {
  PUSH(b->arena, b->fields, (Field){entry.heading, key, json_owned(b->arena, value)});
}

static void add_text(Builder* b, TypedEntry entry, const char* key, Bytes text) {
  text = trim(text);
  while (text.size && is_among(text.data[text.size - 1], ", '\")}")) text.size--;
  add_field(b, entry, key, json_stringn_nocheck(text.data, text.size));
}

// As in `fx, fy = 615, 616`: the last words each name one of the numbers.
static bool add_each(Builder* b, TypedEntry entry, const char* names) {
  const char* keys[MOST_NUMBERS];
  double numbers[MOST_NUMBERS];
  int count = 0;
  for (Bytes rest = bytes_of(names), word;
       count < MOST_NUMBERS && (word = take_word(&rest)).size;) {
    keys[count] = bytes_text(b->arena, word);
    const Quantity quantity = quantity_named(b->arena, keys[count]);
    if (!is_word(word, "px") && !is_word(word, "pixels"))
      count = quantity_is_scalar(quantity) || is_word(word, "f") ? count + 1 : 0;
  }
  if (count < 2 || typed_numbers(entry.value, numbers, count, count) != count) return false;
  for (int i = 0; i < count; i++) add_field(b, entry, keys[i], value_number(numbers[i]));
  return true;
}

static void add_entry(Builder* b, TypedEntry entry) {
  for (size_t i = 0; i < sizeof kColmap / sizeof *kColmap; i++) {
    if (strcmp(entry.name, kColmap[i][0]) != 0 || !add_each(b, entry, kColmap[i][1])) continue;
    add_text(b, entry, "model", bytes_of(entry.name));
    return;
  }
  if (add_each(b, entry, entry.name)) return;
  double numbers[MOST_NUMBERS];
  const int count = typed_numbers(entry.value, numbers, 4, MOST_NUMBERS);
  // pyrealsense2 prints [ 640x480  p[320 240]  f[615 615]  Brown Conrady [0 0 0 0 0] ].
  if (!*entry.name && count == 2 && memchr(entry.value.data, 'x', entry.value.size)) {
    add_text(b, entry, "resolution", entry.value);
  } else if (!*entry.name) {
    if (count > 1 || count == TYPED_AMBIGUOUS) add_text(b, entry, UNNAMED_KEY, entry.value);
  } else if (count >= 4 && names_lens_model(b->arena, entry.name) &&
             !quantity_named(b->arena, entry.name)) {
    add_text(b, entry, "distortion_model", bytes_of(entry.name));
    add_text(b, entry, "coeffs", entry.value);
  } else {
    add_text(b, entry, entry.name, entry.value);
  }
}

static json_t* camera_object(const Field* fields, int count, const char* heading) {
  json_t* object = json_object();
  bool is_set =
      object && (!heading || !json_object_set_new(object, "name", json_string_nocheck(heading)));
  for (int i = 0; is_set && i < count; i++)
    is_set = !json_object_set_nocheck(object, fields[i].key, fields[i].value);
  if (is_set) return object;
  json_decref(object);
  return NULL;
}

// The end of the camera that starts at `first`. The next one starts with the heading over the
// repeated name, if it has one of its own. `heading` becomes that of this camera's first number.
static int camera_end(Builder* b, int first, const char** heading) {
  const Field* fields = b->fields.items;
  Arena* scratch = arena_child(b->arena);
  json_t* places = json_owned(scratch, json_object());
  int end = first;
  for (bool is_named = false; end < b->fields.count; end++) {
    const Quantity quantity = quantity_named(scratch, fields[end].key);
    if (quantity <= QUANTITY_NAME) continue;
    if (!is_named) *heading = fields[end].heading;
    is_named = true;
    const json_t* earlier = json_object_get(places, fields[end].key);
    if (earlier) {
      const char* next = fields[end].heading;
      if (next != fields[json_integer_value(earlier)].heading)
        while (fields[end - 1].heading == next) end--;
      break;
    }
    if (json_object_set_new_nocheck(places, fields[end].key, json_integer(end))) out_of_memory();
  }
  arena_release(scratch);
  return end;
}

json_t* cameras_from_text(Arena* arena, Bytes text, Error* error) {
  TypedEntries entries;
  if (!typed_parse(arena, text, extent_of, &entries, error)) return NULL;
  Builder b = {.arena = arena};
  for (int i = 0; i < entries.count; i++) add_entry(&b, entries.items[i]);
  json_t* list = json_owned(arena, json_array());
  for (int first = 0, end = 0; first < b.fields.count; first = end) {
    const char* heading = NULL;
    end = camera_end(&b, first, &heading);
    if (end - first == b.fields.count) heading = NULL;
    if (json_array_append_new(list, camera_object(b.fields.items + first, end - first, heading)))
      out_of_memory();
  }
  return list;
}
