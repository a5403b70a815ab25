// Running each scene of a batch in a process of its own, so that a crash loses only that scene.
#ifndef ATREST_CLI_WORKERS_H_
#define ATREST_CLI_WORKERS_H_

#include <stdbool.h>

typedef enum { SCENE_ERROR, SCENE_NOT_AT_REST, SCENE_AT_REST } SceneStatus;

typedef struct {
  SceneStatus status;
  bool reused;  ///< its result was already there
  int objects;
  double worst_fit, worst_drift;  ///< m
  double seconds;                 ///< of wall time, in this run
  char message[2048];             ///< why it is not at rest, or has no result
} Outcome;

typedef struct {
  int jobs;
  int timeout;  ///< seconds for one task; 0 is no limit
  /// Runs in the child.
  void (*work)(void* context, int index, Outcome* outcome);
  /// Runs in the parent, as each task ends.
  void (*done)(void* context, int index, const Outcome* outcome);
  void* context;
} Workers;

/// Runs the tasks below `count`. The children end if this process does. Call it before this process
/// has started a thread. False, with errno set, if it cannot begin.
bool workers_run(const Workers* workers, int count);

#endif  // ATREST_CLI_WORKERS_H_
