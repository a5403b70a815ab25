#include "scene_import/manifest/ids.h"

#include <stdlib.h>
#include <string.h>

#include "scene_import/formats/text.h"
#include "scene_import/limits.h"
#include "scene_import/messages.h"

// Each range costs a pass over its values, in each view.
enum { MAX_RANGES = 1024 };
// How many ranges a message shows.
enum { LISTED_RANGES = 12 };

static bool read_id(Bytes text, int* id) {
  uint64_t count = 0;
  if (!take_count(&text, &count) || trim(text).size || count >= COLOR_ID) return false;
  *id = (int)count;
  return true;
}

static bool read_color(Arena* arena, Bytes text, IdRange* range) {
  const char* color = bytes_text(arena, trim(text));
  if (color[0] != '#' || strlen(color) != 7 || strspn(color + 1, "0123456789abcdefABCDEF") != 6)
    return false;
  range->first = range->last = COLOR_ID + (int)strtol(color + 1, NULL, 16);
  return true;
}

static bool read_range(Bytes text, IdRange* range) {
  Bytes last = text, first = take_until(&last, '-');
  return read_id(first, &range->first) &&
         read_id(first.size < text.size ? last : first, &range->last) &&
         range->first <= range->last;
}

static bool is_color(IdRange range) {
  return range.first >= COLOR_ID && range.first - COLOR_ID <= 0xffffff;
}

bool ids_parse(Arena* arena, const char* list, IdSet* ids) {
  Bytes text = bytes_of(list);
  do {
    const Bytes part = take_until(&text, ',');
    IdRange range;
    if (ids->count == MAX_RANGES || !(read_range(part, &range) || read_color(arena, part, &range)))
      return false;
    PUSH(arena, *ids, range);
  } while (text.size);
  return true;
}

bool ids_refuse(Error* error, const char* where, const char* name, const char* shown) {
  return FAIL_AT(error, where,
                 "%s is %s; give a whole number from 1 to %d (0 is background), or up to %d ranges "
                 "such as \"20-29,31\" or colours such as \"#ff8000\"",
                 name, shown, MAX_MASK_ID, MAX_RANGES);
}

bool ids_within(IdSet ids, int least, int most) {
  for (int i = 0; i < ids.count; i++)
    if (ids.items[i].first < least || ids.items[i].last > most) return false;
  return ids.count <= MAX_RANGES;
}

bool ids_are_labels(IdSet ids, int least) {
  for (int i = 0; i < ids.count; i++)
    if (!is_color(ids.items[i]) && !ids_within((IdSet){ids.items + i, 1, 1}, least, MAX_MASK_ID))
      return false;
  return ids.count <= MAX_RANGES;
}

const char* ids_text(Arena* arena, IdSet ids) {
  const char* text = "";
  for (int i = 0; i < ids.count; i++) {
    if (i == LISTED_RANGES) return arena_format(arena, "%s,...", text);
    const int first = ids.items[i].first;
    text = is_color(ids.items[i])
               ? arena_format(arena, "%s%s#%06x", text, i ? "," : "", first - COLOR_ID)
               : arena_format(arena, "%s%s%d", text, i ? "," : "", first);
    if (ids.items[i].last == ids.items[i].first) continue;
    text = arena_format(arena, "%s-%d", text, ids.items[i].last);
  }
  return text;
}
