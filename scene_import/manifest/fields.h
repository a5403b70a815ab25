// Typed fields of a JSON object, with errors that say where the field is and what it should hold.
#ifndef ATREST_SCENE_IMPORT_MANIFEST_FIELDS_H_
#define ATREST_SCENE_IMPORT_MANIFEST_FIELDS_H_

#include <jansson.h>

#include "core/arena.h"
#include "core/error.h"
#include "geometry/vec.h"
#include "scene_import/import.h"

/// A JSON object that is being read. A field that is null counts as absent, and a reader leaves its
/// result as it is for an absent field.
typedef struct {
  json_t* json;
  const char* where;  ///< starts each message: `scene.json: objects[2] "mug"`
  Arena* arena;
  const ImportOptions* options;
  Error* error;
} Fields;

/// The numbers from `low` to `high`.
typedef struct {
  double low, high;
  const char* meaning;  ///< ends the sentence "give ..."
} Range;

/// Sets an input error at the object's place and is false.
#define FIELDS_FAIL(fields, ...)                        \
  (error_set((fields).error, ERROR_INPUT, __VA_ARGS__), \
   error_prefix((fields).error, "%s: ", (fields).where), false)

void import_warn(const ImportOptions* options, Arena* arena, const char* format, ...)
    __attribute__((format(printf, 3, 4)));

/// A value in a few words, for a message.
const char* json_show(Arena* arena, const json_t* value);

/// The value of a field, or of one entry in its list.
Fields fields_child(Fields parent, const char* key);
Fields fields_at(Fields parent, const char* key, int index);

/// NULL if absent.
json_t* field_get(Fields fields, const char* key);

/// Fails unless the value is an object. Warns of each field that is not in `known`, which ends
/// with NULL.
bool fields_check(Fields fields, const char* const* known);

/// Fails if the field is absent; `meaning` ends the sentence "give ...".
bool field_require(Fields fields, const char* key, const char* meaning);

bool field_number(Fields fields, const char* key, Range range, double* number);
bool field_required_number(Fields fields, const char* key, Range range, double* number);
bool field_integer(Fields fields, const char* key, Range range, int* integer);
bool field_flag(Fields fields, const char* key, bool* flag);

/// Fails unless the field is a list of 1 to `most` entries.
bool field_list_size(Fields fields, const char* key, int most, int* count);

/// The index of one of `words`, which ends with NULL.
bool field_choice(Fields fields, const char* key, const char* const* words, int* choice);

/// Text that is not empty and has no control characters. It lives as long as the JSON value.
bool field_text(Fields fields, const char* key, const char** text);

/// A list of exactly `count` numbers.
bool field_numbers(Fields fields, const char* key, int count, double* numbers);

/// A 4×4 matrix by rows, nested or flat, that is neither singular nor a mirror.
bool field_affine(Fields fields, const char* key, Affine* affine);

#endif  // ATREST_SCENE_IMPORT_MANIFEST_FIELDS_H_
