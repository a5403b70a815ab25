// Each loop starts its own threads and joins them, so the library has no thread between calls and
// a forked child has nothing to inherit. The calling thread takes tasks too, so a thread that fails
// to start costs only time.
#define _GNU_SOURCE  // for sched_getaffinity
#include "core/parallel.h"

#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MOST_THREADS = 1024 };

typedef struct {
  Task task;
  void* context;
  int count;
  locale_t locale;  // the caller's, since tasks may print numbers
  atomic_int next;
  atomic_bool failed;
} Loop;

typedef struct {
  const Loop* loop;
  int index;
  Arena scratch;
} Job;

// A loop within a task of a threaded loop runs on that task's thread alone.
static _Thread_local bool is_in_team;

static void run_job(void* context) {
  Job* job = context;
  job->loop->task(job->loop->context, job->index, &job->scratch);
}

static void take_tasks(Loop* loop) {
  for (int index; (index = loop->next++) < loop->count;) {
    Job job = {.loop = loop, .index = index};
    if (!guarded(run_job, &job)) loop->failed = true;
    arena_release(&job.scratch);
  }
}

static void* run_helper(void* context) {
  Loop* loop = context;
  is_in_team = true;
  uselocale(loop->locale);
  take_tasks(loop);
  return NULL;
}

// Returns how many started. They block the signals that are sent to the process, which are the
// host's to handle, but not those that report a fault of their own.
static int start_helpers(Loop* loop, pthread_t* helpers, int wanted) {
  const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
  sigset_t blocked, callers;
  sigfillset(&blocked);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_BLOCK, &blocked, &callers);
  int started = 0;
  while (started < wanted && pthread_create(&helpers[started], NULL, run_helper, loop) == 0)
    started++;
  pthread_sigmask(SIG_SETMASK, &callers, NULL);
  return started;
}

// Job schedulers and Dask set OMP_NUM_THREADS to a process's share of the machine.
static long default_threads(void) {
  const char* share = getenv("OMP_NUM_THREADS");
  long threads = share ? strtol(share, NULL, 10) : 0;
  if (threads > 0) return threads;
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

static int team_size(int threads, int count) {
  if (is_in_team || count <= 1) return 1;
  long size = threads > 0 ? threads : default_threads();
  if (size > count) size = count;
  return size < MOST_THREADS ? (int)size : MOST_THREADS;
}

void parallel_for(int threads, int count, Task task, void* context) {
  Loop loop = {.task = task, .context = context, .count = count, .locale = uselocale((locale_t)0)};
  pthread_t helpers[MOST_THREADS - 1];
  const int wanted = team_size(threads, count) - 1;
  const int started = wanted ? start_helpers(&loop, helpers, wanted) : 0;
  const bool was_in_team = is_in_team;
  is_in_team |= started > 0;
  take_tasks(&loop);
  is_in_team = was_in_team;
  for (int i = 0; i < started; i++) pthread_join(helpers[i], NULL);
  if (loop.failed) out_of_memory();
}
