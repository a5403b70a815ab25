// Errors as values: a function that can fail returns false and fills an Error.
#ifndef ATREST_CORE_ERROR_H_
#define ATREST_CORE_ERROR_H_

#include <stdbool.h>

typedef enum {
  ERROR_NONE,
  ERROR_INPUT,      ///< the user's files or options are wrong
  ERROR_OUTPUT,     ///< results could not be written
  ERROR_MEMORY,     ///< memory ran out
  ERROR_CANCELLED,  ///< the progress callback asked to stop
  ERROR_INTERNAL,   ///< a numerical failure, or MuJoCo refused our model
} ErrorKind;

typedef struct {
  ErrorKind kind;
  char message[2048];  ///< names the file, the field, the cause and the fix
} Error;

void error_set(Error* error, ErrorKind kind, const char* format, ...)
    __attribute__((format(printf, 3, 4)));

/// Sets the error of a damaged file; `format` is its kind, such as "PNG".
void error_damaged(Error* error, const char* format, const char* cause);

/// Puts text, such as a file's name, in front of the message.
void error_prefix(Error* error, const char* format, ...) __attribute__((format(printf, 2, 3)));

/// Sets the error and is false: `return FAIL(error, ERROR_INPUT, "...")`.
#define FAIL(...) (error_set(__VA_ARGS__), false)
#define FAIL_DAMAGED(...) (error_damaged(__VA_ARGS__), false)

#endif  // ATREST_CORE_ERROR_H_
