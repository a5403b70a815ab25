// Running each scene of a batch in a process of its own, so that a crash loses only that scene.
#ifndef ATREST_CLI_WORKERS_H_
#define ATREST_CLI_WORKERS_H_

#include <atrest.h>

typedef struct {
  int jobs;
  int timeout;  ///< seconds for one task; 0 is no limit
  /// Runs in the child. The outcome starts with the status "error". Any text that it points to must
  /// also be in the parent, at the same address.
  void (*work)(void* context, int index, AtrestOutcome* outcome);
  /// Runs in the parent, as each task ends.
  void (*done)(void* context, int index, const AtrestOutcome* outcome);
  void* context;
} Workers;

/// Runs the tasks below `count`. The children end if this process does. Call it before this process
/// has started a thread. False, with errno set, if it cannot begin.
bool workers_run(const Workers* workers, int count);

#endif  // ATREST_CLI_WORKERS_H_
