#include "core/progress.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
  Progress progress;
  pthread_t caller;
  atomic_bool is_cancelled;
} Relay;

static bool relay_report(void* user, const char* step, double fraction) {
  Relay* relay = user;
  if (!relay->is_cancelled && pthread_equal(pthread_self(), relay->caller))
    relay->is_cancelled = !relay->progress.report(relay->progress.user, step, fraction);
  return !relay->is_cancelled;
}

Progress progress_for_tasks(Arena* arena, Progress progress) {
  if (!progress.report) return progress;
  Relay* relay = NEW(arena, Relay, 1);
  relay->progress = progress;
  relay->caller = pthread_self();
  return (Progress){relay_report, relay};
}
