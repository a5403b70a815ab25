// Typed fields of a JSON object, with errors that say where the field is and what it should hold.
#ifndef ATREST_SCENE_IMPORT_MANIFEST_FIELDS_H_
#define ATREST_SCENE_IMPORT_MANIFEST_FIELDS_H_

#include "core/json.h"
#include "scene_import/messages.h"

/// A JSON object that is being read. A field that is null counts as absent, and a reader leaves its
/// result as it is for an absent field.
typedef struct {
  json_t* json;
  const char* where;  ///< starts each message: `scene.json: objects[2] "mug"`
  Arena* arena;
  const ImportOptions* options;
  Error* error;
} Fields;

/// Sets an input error at the object's place, and is false.
#define FIELDS_FAIL(fields, ...) FAIL_AT((fields).error, (fields).where, __VA_ARGS__)

/// Puts the object's place in front of an error that is already set, and returns false.
static inline bool fail_in(Fields fields) {
  error_locate(fields.error, fields.where);
  return false;
}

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

/// `value` is the field `key`, or an entry of its list. The text lives as long as the JSON value.
bool field_text(Fields fields, const char* key, const json_t* value, const char** text);

/// These read a number, a list of exactly `count` numbers, and a 4×4 matrix by rows, nested or
/// flat, into the arena. They check the types only, and leave ranges to the caller.
bool field_optional(Fields fields, const char* key, const double** number);
bool field_numbers(Fields fields, const char* key, int count, const double** numbers);
bool field_matrix(Fields fields, const char* key, const double** matrix);

#endif  // ATREST_SCENE_IMPORT_MANIFEST_FIELDS_H_
