// What a batch shows and writes: a progress bar, a table, and summary.csv.
#ifndef ATREST_CLI_SUMMARY_H_
#define ATREST_CLI_SUMMARY_H_

#include "workers.h"

typedef struct {
  char *manifest, *name;
  Outcome outcome;
} BatchScene;

/// On a terminal, redraws the bar. In a log, gives the scene that has just ended a line.
void summary_show_progress(const BatchScene* latest, int done, int count, double seconds_left);

void summary_print(const BatchScene* scenes, int count);

/// Writes summary.csv, whole or not at all. False, with errno set, if it cannot.
bool summary_save(const BatchScene* scenes, int count, const char* folder);

#endif  // ATREST_CLI_SUMMARY_H_
