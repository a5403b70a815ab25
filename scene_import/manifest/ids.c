#include "scene_import/manifest/ids.h"

#include "scene_import/formats/text.h"
#include "scene_import/limits.h"

// Each range costs a pass over its values, in each view.
enum { MAX_RANGES = 1024 };

static bool read_id(Bytes text, int least, int most, int* id) {
  uint64_t count = 0;
  if (!take_count(&text, &count) || trim(text).size) return false;
  *id = (int)count;
  return count >= (uint64_t)least && count <= (uint64_t)most;
}

bool ids_parse(Arena* arena, Bytes text, int least, int most, IdSet* ids) {
  do {
    Bytes part = take_until(&text, ','), last = part, first = take_until(&last, '-');
    IdRange range;
    if (ids->count == MAX_RANGES || !read_id(first, least, most, &range.first) ||
        !read_id(first.size < part.size ? last : first, range.first, most, &range.last)) {
      return false;
    }
    PUSH(arena, *ids, range);
  } while (text.size);
  return true;
}

static bool read_part(Fields fields, const char* key, const json_t* value, int least, IdSet* ids) {
  if (!value || json_is_null(value)) return true;
  const char* shown = json_show(fields.arena, value);
  Bytes text = bytes_of(json_is_string(value) ? json_string_value(value) : shown);
  if (ids_parse(fields.arena, text, least, MAX_MASK_ID, ids)) return true;
  return FIELDS_FAIL(fields,
                     "\"%s\" is %s; give a whole number from %d to %d (0 is background), or up to "
                     "%d ranges such as \"20-29,31\"",
                     key, shown, least, MAX_MASK_ID, MAX_RANGES);
}

bool ids_read(Fields fields, const char* key, const json_t* value, int least, IdSet* ids) {
  if (!json_is_array(value)) return read_part(fields, key, value, least, ids);
  for (size_t i = 0; i < json_array_size(value); i++) {
    if (!read_part(fields, key, json_array_get(value, i), least, ids)) return false;
  }
  return true;
}

const char* ids_text(Arena* arena, IdSet ids) {
  const char* text = "";
  for (int i = 0; i < ids.count; i++) {
    text = arena_format(arena, "%s%s%d", text, i ? "," : "", ids.items[i].first);
    if (ids.items[i].last == ids.items[i].first) continue;
    text = arena_format(arena, "%s-%d", text, ids.items[i].last);
  }
  return text;
}
