// The rows and the defaults of the options. Both halves of the library hold this file, so that a
// command line can be read and explained even where the engine cannot start.
#include "option_table.h"

#include <math.h>
#include <string.h>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names of types and fields.
#define ROW(Options, kind, field, ...)                                                    \
  {#field, __VA_ARGS__, .type = ATREST_OPTION_##kind, .offset = offsetof(Options, field), \
   .size = sizeof(ATREST_TYPE_##kind)},
#define FIT_ROW(kind, field, value, ...) ROW(AtrestOptions, kind, field, __VA_ARGS__)
#define EXPORT_ROW(kind, field, value, ...) ROW(AtrestExportOptions, kind, field, __VA_ARGS__)
#define VALIDATE_ROW(kind, field, value, ...) ROW(AtrestValidateOptions, kind, field, __VA_ARGS__)
#define DEFAULT(kind, field, value, ...) .field = (value),
#define SKIP(declaration)
// NOLINTEND(bugprone-macro-parentheses)

const AtrestOption kFitOptions[] = {ATREST_FIT_OPTIONS(FIT_ROW, FIT_ROW, SKIP){0}};
const AtrestOption kExportOptions[] = {ATREST_EXPORT_OPTIONS(EXPORT_ROW){0}};
const AtrestOption kValidateOptions[] = {ATREST_VALIDATE_OPTIONS(VALIDATE_ROW, VALIDATE_ROW){0}};

static const AtrestOption* row_at(const AtrestOption* table, int index) {
  for (; table->name && index >= 0; table++)
    if (index-- == 0) return table;
  return NULL;
}

const AtrestOption* atrest_fit_option(int index) {
  return row_at(kFitOptions, index);
}

const AtrestOption* atrest_export_option(int index) {
  return row_at(kExportOptions, index);
}

const AtrestOption* atrest_validate_option(int index) {
  return row_at(kValidateOptions, index);
}

// Writes the first `size` bytes of `known` to `target`, with `size` as its first field.
static void write_sized(void* target, size_t size, const void* known, size_t known_size) {
  if (!target || size < sizeof size) return;
  memset(target, 0, size);
  memcpy(target, known, size < known_size ? size : known_size);
  memcpy(target, &size, sizeof size);
}

void atrest_init_options(AtrestOptions* options, size_t size) {
  static const AtrestOptions defaults = {.manifest_options = true,
                                         ATREST_FIT_OPTIONS(DEFAULT, DEFAULT, SKIP)};
  write_sized(options, size, &defaults, sizeof defaults);
}

void atrest_init_export_options(AtrestExportOptions* options, size_t size) {
  static const AtrestExportOptions defaults = {ATREST_EXPORT_OPTIONS(DEFAULT)};
  write_sized(options, size, &defaults, sizeof defaults);
}

void atrest_init_validate_options(AtrestValidateOptions* options, size_t size) {
  static const AtrestValidateOptions defaults = {ATREST_VALIDATE_OPTIONS(DEFAULT, DEFAULT)};
  write_sized(options, size, &defaults, sizeof defaults);
}
