// Building JSON with Jansson. A function that runs out of memory returns NULL, and so does one that
// is given a NULL part, so only the root needs a check: json_owned or value_dump makes it. Each
// function takes ownership of the values that it is given.
#ifndef ATREST_CORE_JSON_H_
#define ATREST_CORE_JSON_H_

#include <jansson.h>

#include "core/arena.h"

/// Ties the life of `value` to `arena`, and returns it. Unwinds as out of memory if it is NULL.
json_t* json_owned(Arena* arena, json_t* value);

/// JSON's null for a number that is not finite, and for NULL.
json_t* value_number(double value);
json_t* value_text(const char* value);

json_t* value_numbers(const double* values, int count);

/// A matrix, given by rows, as a list of its rows.
json_t* value_rows(const double* values, int rows, int columns);

json_t* value_texts(const char* const* items, int count);
json_t* array_append(json_t* array, json_t* item);

typedef struct {
  const char* key;  ///< NULL ends a list
  json_t* value;
} Member;

json_t* value_object(const Member* members);

#define OBJECT(...) value_object((Member[]){__VA_ARGS__, {NULL, NULL}})

/// `root` as indented text that ends in a newline, with nine digits per number.
const char* value_dump(Arena* arena, json_t* root);

#endif  // ATREST_CORE_JSON_H_
