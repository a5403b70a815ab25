// How a stage tells its caller where it is, and learns that it should stop.
#ifndef ATREST_CORE_PROGRESS_H_
#define ATREST_CORE_PROGRESS_H_

#include "core/arena.h"
#include "core/error.h"

typedef struct {
  /// May be NULL. `fraction` is the share of `step` that is done; false cancels. It is called on
  /// the thread that entered the library.
  bool (*report)(void* user, const char* step, double fraction);
  void* user;
} Progress;

/// False, with ERROR_CANCELLED, if the caller wants to stop.
static inline bool progress_report(Progress progress, const char* step, double fraction,
                                   Error* error) {
  if (!progress.report || progress.report(progress.user, step, fraction)) return true;
  return FAIL(error, ERROR_CANCELLED, "cancelled");
}

/// One that tasks on any thread may report to. It passes on the reports of the calling thread, and
/// once one of those has cancelled, it cancels all.
Progress progress_for_tasks(Arena* arena, Progress progress);

#endif  // ATREST_CORE_PROGRESS_H_
