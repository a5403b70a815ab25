#include "scene_import/checks/mix_up.h"

#include <stdarg.h>
#include <stdio.h>

bool mix_up(const Loading* load, const char* where, const char* format, ...) {
  Error note = {0};
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(note.message, sizeof note.message, format, arguments);
  va_end(arguments);
  if (load->options.trusts_input) {
    import_warn(&load->options, where, "%s", note.message);
    return true;
  }
  return FAIL_AT(load->error, where,
                 "%s. If the input is right as it is, turn off the option check_input "
                 "(--no-check-input)",
                 note.message);
}
