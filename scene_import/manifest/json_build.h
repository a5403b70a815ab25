// Building JSON values. Running out of memory unwinds, as in an arena.
#ifndef ATREST_SCENE_IMPORT_MANIFEST_JSON_BUILD_H_
#define ATREST_SCENE_IMPORT_MANIFEST_JSON_BUILD_H_

#include <jansson.h>

#include "core/json.h"
#include "geometry/vec.h"

/// These two take over `value`, and return it.
json_t* json_put(json_t* object, const char* key, json_t* value);
json_t* json_push(json_t* list, json_t* value);

/// Null for NULL. A path need not be UTF-8, so the text is not checked.
json_t* json_text(const char* text);

/// NaN and the infinities become the strings that `json_is_non_finite` knows.
json_t* json_any_number(double number);

/// Null for NULL.
json_t* json_numbers(const double* numbers, int count);

/// Four rows.
json_t* json_affine(Affine affine);

/// A manifest with empty lists of views and objects.
json_t* json_manifest(Arena* arena);

/// A new object at the end of the manifest's "views" or "objects".
json_t* json_add_entry(json_t* manifest, const char* key);

/// `name`, with a number after it if need be, so that none of the manifest's objects has it.
const char* json_unique_name(Arena* arena, const json_t* manifest, const char* name);

#endif  // ATREST_SCENE_IMPORT_MANIFEST_JSON_BUILD_H_
