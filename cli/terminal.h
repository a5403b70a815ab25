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
void progress_line_show(ProgressLine* line, const char* step, double fraction);
/// Call before printing anything else.
void progress_line_clear(ProgressLine* line);

void print_table(const AtrestResult* result, const char* folder);

/// Names each object that fails, and why.
void print_failures(const AtrestResult* result);

#endif  // ATREST_CLI_TERMINAL_H_
