#include "scene_import/messages.h"

#include <stdarg.h>
#include <stdio.h>

const char* place_within(Arena* arena, const char* where, const char* part) {
  return arena_format(arena, "%s%s%s", where, *where ? ": " : "", part);
}

void error_locate(Error* error, const char* where) {
  if (*where) error_prefix(error, "%s: ", where);
}

void import_warn(const ImportOptions* options, const char* where, const char* format, ...) {
  if (!options->warn) return;
  Error note = {0};
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(note.message, sizeof note.message, format, arguments);
  va_end(arguments);
  error_locate(&note, where);
  options->warn(options->user, note.message);
}

bool check_number(Error* error, const char* where, const char* name, Range range,
                  const double* value) {
  if (!value || (*value >= range.low && *value <= range.high)) return true;
  char shown[32] = "NaN";
  if (!isnan(*value)) (void)snprintf(shown, sizeof shown, "%.10g", *value);
  return FAIL_AT(error, where, "%s is %s; give %s, as a number from %g to %g", name, shown,
                 range.meaning, range.low, range.high);
}
