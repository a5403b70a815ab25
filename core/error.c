#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(Error* error, ErrorKind kind, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
  error->kind = kind;
}

void error_prefix(Error* error, const char* format, ...) {
  Error cause = *error;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
  size_t used = strlen(error->message);
  size_t kept = strnlen(cause.message, sizeof error->message - used - 1);
  memcpy(error->message + used, cause.message, kept);
  error->message[used + kept] = '\0';
}

void error_damaged(Error* error, const char* format, const char* cause) {
  error_set(error, ERROR_INPUT, "the %s file is truncated or damaged (%s); copy or save it again",
            format, cause);
}
