// Errors and warnings that say where in the input the cause lies. A place is a text such as
// `scene.json: objects[2] "mug"`. It is empty where there is nothing to say, as for a flag.
#ifndef ATREST_SCENE_IMPORT_MESSAGES_H_
#define ATREST_SCENE_IMPORT_MESSAGES_H_

#include "scene_import/import.h"

/// The place of `part` within `where`.
const char* place_within(Arena* arena, const char* where, const char* part);

/// Puts the place in front of the error's message.
void error_locate(Error* error, const char* where);

/// Sets an input error at a place, and is false.
#define FAIL_AT(error, where, ...) \
  (error_set(error, ERROR_INPUT, __VA_ARGS__), error_locate(error, where), false)

void import_warn(const ImportOptions* options, const char* where, const char* format, ...)
    __attribute__((format(printf, 3, 4)));

/// The numbers from `low` to `high`.
typedef struct {
  double low, high;
  const char* meaning;  ///< ends the sentence "give ..."
} Range;

/// Fails if `*value` is NaN or out of range; NULL passes. `name` is spelled as the user knows it.
bool check_number(Error* error, const char* where, const char* name, Range range,
                  const double* value);

#endif  // ATREST_SCENE_IMPORT_MESSAGES_H_
