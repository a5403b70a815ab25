// Sets of values in a label image, written as in "20-29,31".
#ifndef ATREST_SCENE_IMPORT_MANIFEST_IDS_H_
#define ATREST_SCENE_IMPORT_MANIFEST_IDS_H_

#include "core/arena.h"
#include "core/error.h"

/// A colour, written as "#ff8000", is held as this plus 0xff8000.
enum { COLOR_ID = 1 << 30 };

typedef struct {
  int first, last;
} IdRange;

typedef LIST(IdRange) IdSet;

/// Adds the ranges of a text; false if it is malformed, or if they become too many.
bool ids_parse(Arena* arena, const char* list, IdSet* ids);

/// Whether all values lie from `least` to `most`, and the ranges are not too many.
bool ids_within(IdSet ids, int least, int most);

/// The same for labels from `least` up, which may be colours.
bool ids_are_labels(IdSet ids, int least);

/// Sets the error for a field `name` that holds `shown` in place of valid labels. Returns false.
bool ids_refuse(Error* error, const char* where, const char* name, const char* shown);

/// The set as text, for a message.
const char* ids_text(Arena* arena, IdSet ids);

#endif  // ATREST_SCENE_IMPORT_MANIFEST_IDS_H_
