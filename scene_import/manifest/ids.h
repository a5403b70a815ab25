// Sets of mask values: 7, "20-29,31", or a list of these.
#ifndef ATREST_SCENE_IMPORT_MANIFEST_IDS_H_
#define ATREST_SCENE_IMPORT_MANIFEST_IDS_H_

#include "core/file.h"
#include "scene_import/manifest/fields.h"

typedef struct {
  int first, last;
} IdRange;

typedef LIST(IdRange) IdSet;

/// Adds the numbers of a text such as "20-29,31"; false unless all lie from `least` to `most`.
bool ids_parse(Arena* arena, Bytes text, int least, int most, IdSet* ids);

/// Adds those of `value`, which is the field `key` or a part of it. NULL and null hold none.
bool ids_read(Fields fields, const char* key, const json_t* value, int least, IdSet* ids);

/// As `ids_parse` takes it.
const char* ids_text(Arena* arena, IdSet ids);

#endif  // ATREST_SCENE_IMPORT_MANIFEST_IDS_H_
