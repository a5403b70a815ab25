#include "scene_import/manifest/ids.h"

#include <limits.h>

#include "scene_import/formats/text.h"
#include "scene_import/limits.h"
#include "scene_import/messages.h"

// Each range costs a pass over its values, in each view.
enum { MAX_RANGES = 1024 };
// How many ranges a message shows.
enum { LISTED_RANGES = 12 };

static bool read_id(Bytes text, int* id) {
  uint64_t count = 0;
  if (!take_count(&text, &count) || trim(text).size || count > INT_MAX) return false;
  *id = (int)count;
  return true;
}

bool ids_parse(Arena* arena, const char* list, IdSet* ids) {
  Bytes text = bytes_of(list);
  do {
    Bytes part = take_until(&text, ','), last = part, first = take_until(&last, '-');
    IdRange range;
    if (ids->count == MAX_RANGES || !read_id(first, &range.first) ||
        !read_id(first.size < part.size ? last : first, &range.last) || range.last < range.first) {
      return false;
    }
    PUSH(arena, *ids, range);
  } while (text.size);
  return true;
}

bool ids_refuse(Error* error, const char* where, const char* name, const char* shown) {
  return FAIL_AT(error, where,
                 "%s is %s; give a whole number from 1 to %d (0 is background), or up to %d ranges "
                 "such as \"20-29,31\"",
                 name, shown, MAX_MASK_ID, MAX_RANGES);
}

bool ids_within(IdSet ids, int least, int most) {
  for (int i = 0; i < ids.count; i++)
    if (ids.items[i].first < least || ids.items[i].last > most) return false;
  return ids.count <= MAX_RANGES;
}

const char* ids_text(Arena* arena, IdSet ids) {
  const char* text = "";
  for (int i = 0; i < ids.count; i++) {
    if (i == LISTED_RANGES) return arena_format(arena, "%s,...", text);
    text = arena_format(arena, "%s%s%d", text, i ? "," : "", ids.items[i].first);
    if (ids.items[i].last == ids.items[i].first) continue;
    text = arena_format(arena, "%s-%d", text, ids.items[i].last);
  }
  return text;
}
