// Building JSON with Jansson. It takes a NULL part as a failure of the whole, so only the root
// needs a check. Each function takes over the values that it is given.
#ifndef ATREST_REPORT_JSON_H_
#define ATREST_REPORT_JSON_H_

#include <jansson.h>

#include "core/arena.h"

/// The value of the key "atrest".
enum { REPORT_FORMAT = 1 };

/// JSON's null for a number that is not finite, and for NULL.
json_t* value_number(double value);
json_t* value_text(const char* value);

json_t* value_numbers(const double* values, int count);
json_t* value_texts(const char* const* items, int count);
json_t* array_append(json_t* array, json_t* item);

typedef struct {
  const char* key;  ///< NULL ends a list
  json_t* value;
} Member;

json_t* value_object(const Member* members);

#define OBJECT(...) value_object((Member[]){__VA_ARGS__, {NULL, NULL}})

/// Text that ends in a newline.
const char* value_dump(Arena* arena, json_t* root);

#endif  // ATREST_REPORT_JSON_H_
