// What a batch shows on the terminal: a progress bar, and a table.
#ifndef ATREST_CLI_SUMMARY_H_
#define ATREST_CLI_SUMMARY_H_

#include <atrest.h>

/// On a terminal, redraws the bar. In a log, gives the scene that has just ended a line.
void summary_show_progress(const AtrestOutcome* latest, int done, int count, double seconds_left);

void summary_print(const AtrestOutcome* scenes, int count);

#endif  // ATREST_CLI_SUMMARY_H_
