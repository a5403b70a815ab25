// What the command shows: progress and problems on stderr, the table on stdout.
#ifndef ATREST_CLI_TERMINAL_H_
#define ATREST_CLI_TERMINAL_H_

#include <atrest.h>

/// On a terminal, one line that is redrawn. In a log, a line per step.
typedef struct {
  bool hidden, redraws;
  char step[64];  ///< the one that is shown; empty if none is
  int percent;
} ProgressLine;

ProgressLine progress_line_start(bool hidden);
/// The library's two callbacks; `user` is a ProgressLine.
bool progress_line_show(void* user, const char* step, double fraction);
void progress_line_warn(void* user, const char* message);
/// Call before printing anything else.
void progress_line_clear(ProgressLine* line);

/// Prints the message to stderr, and returns EXIT_NOT_DONE.
int print_error(const AtrestError* error);

/// "label: folder/name"
void print_path(const char* label, const char* folder, const char* name);

/// Ends with the verdict and the path of `model`.
void print_table(const AtrestResult* result, const char* folder, const char* model);

/// Names each object that fails, and why.
void print_failures(const AtrestResult* result);

/// The characters in UTF-8 text.
int text_width(const char* text);

#endif  // ATREST_CLI_TERMINAL_H_
