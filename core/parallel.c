// A team of threads lasts for one call of the library at most, so the library has no thread between
// calls and a forked child has nothing to inherit. The thread that opens a loop takes tasks too, so
// a thread that fails to start costs only time.
#define _GNU_SOURCE  // for sched_getaffinity
#include "core/parallel.h"

#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MOST_THREADS = 1024 };
// A thread without work yields so often before it sleeps. Many loops are shorter than a wake-up.
enum { YIELDS = 200 };

typedef struct Loop {
  Task task;
  void* context;
  int count, threads;
  locale_t locale;            // the caller's, since tasks may print numbers
  const struct Loop* parent;  // the loop whose task opened this one
  struct Loop* newer;         // among the team's open loops
  int guests;                 // other threads that work on it
  atomic_int next;
  atomic_bool failed;
} Loop;

typedef struct Team {
  pthread_mutex_t lock;  // guards all below, and each loop's `newer` and `guests`
  pthread_cond_t changed;
  atomic_uint changes;
  Loop* oldest;
  bool is_ending;
  int helper_count;
  pthread_t helpers[MOST_THREADS - 1];
  struct Team* outer;  // the owner's team before this one
} Team;

typedef struct {
  const Loop* loop;
  int index;
  Arena scratch;
} Job;

static _Thread_local Team* own_team;
static _Thread_local const Loop* running_loop;

static void run_job(void* context) {
  Job* job = context;
  job->loop->task(job->loop->context, job->index, &job->scratch);
}

static void take_tasks(Loop* loop) {
  const Loop* outer = running_loop;
  running_loop = loop;
  for (int index; (index = loop->next++) < loop->count;) {
    Job job = {.loop = loop, .index = index};
    if (!guarded(run_job, &job)) loop->failed = true;
    arena_release(&job.scratch);
  }
  running_loop = outer;
}

static void announce(Team* team) {
  team->changes++;
  pthread_cond_broadcast(&team->changed);
}

static void await_change(Team* team) {
  const unsigned seen = team->changes;
  pthread_mutex_unlock(&team->lock);
  for (int i = 0; i < YIELDS && team->changes == seen; i++) sched_yield();
  pthread_mutex_lock(&team->lock);
  while (team->changes == seen) pthread_cond_wait(&team->changed, &team->lock);
}

static bool is_within(const Loop* loop, const Loop* outer) {
  while (loop && loop != outer) loop = loop->parent;
  return loop == outer;
}

// Works on the oldest loop that has tasks left, or else waits for a change. Only loops within
// `outer` count, unless that is NULL. The lock is held before and after.
static void help_once(Team* team, const Loop* outer) {
  Loop* loop = team->oldest;
  while (loop && (loop->next >= loop->count || !is_within(loop, outer))) loop = loop->newer;
  if (!loop) {
    await_change(team);
    return;
  }
  loop->guests++;
  pthread_mutex_unlock(&team->lock);
  const locale_t before = uselocale(loop->locale);
  take_tasks(loop);
  uselocale(before);
  pthread_mutex_lock(&team->lock);
  if (--loop->guests == 0) announce(team);
}

static void* run_helper(void* context) {
  Team* team = own_team = context;
  pthread_mutex_lock(&team->lock);
  while (!team->is_ending) help_once(team, NULL);
  pthread_mutex_unlock(&team->lock);
  return NULL;
}

// Helpers block the signals that are sent to the process, which are the host's to handle, but not
// those that report a fault of their own.
static void start_helpers(Team* team, int wanted) {
  if (team->helper_count >= wanted) return;
  const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
  sigset_t blocked, callers;
  sigfillset(&blocked);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_BLOCK, &blocked, &callers);
  while (team->helper_count < wanted &&
         pthread_create(&team->helpers[team->helper_count], NULL, run_helper, team) == 0)
    team->helper_count++;
  pthread_sigmask(SIG_SETMASK, &callers, NULL);
}

static void end_team(void* object) {
  Team* team = object;
  pthread_mutex_lock(&team->lock);
  team->is_ending = true;
  announce(team);
  pthread_mutex_unlock(&team->lock);
  for (int i = 0; i < team->helper_count; i++) pthread_join(team->helpers[i], NULL);
  pthread_cond_destroy(&team->changed);
  pthread_mutex_destroy(&team->lock);
  own_team = team->outer;
}

static void begin_team(Team* team) {
  *team = (Team){
      .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER, .outer = own_team};
  own_team = team;
}

void parallel_keep_threads(Arena* arena) {
  Team* team = NEW(arena, Team, 1);
  begin_team(team);
  arena_defer(arena, end_team, team);
}

// Job schedulers and Dask set OMP_NUM_THREADS to a process's share of the machine.
static long default_threads(void) {
  const char* share = getenv("OMP_NUM_THREADS");
  long threads = share ? strtol(share, NULL, 10) : 0;
  if (threads > 0) return threads;
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

static int allowed_threads(int threads) {
  const long most = running_loop ? running_loop->threads : MOST_THREADS;
  const long wanted = threads > 0 ? threads : running_loop ? most : default_threads();
  return (int)(wanted < most ? wanted : most);
}

static Loop** link_to(Team* team, const Loop* loop) {
  Loop** link = &team->oldest;
  while (*link != loop) link = &(*link)->newer;
  return link;
}

static void share(Team* team, Loop* loop) {
  pthread_mutex_lock(&team->lock);
  // Within another loop, the helpers so far may all be busy.
  start_helpers(team,
                (loop->parent || loop->threads < loop->count ? loop->threads : loop->count) - 1);
  *link_to(team, NULL) = loop;
  announce(team);
  pthread_mutex_unlock(&team->lock);

  take_tasks(loop);

  pthread_mutex_lock(&team->lock);
  *link_to(team, loop) = loop->newer;
  while (loop->guests > 0) help_once(team, loop);
  pthread_mutex_unlock(&team->lock);
}

static void share_with_new_team(Loop* loop) {
  Team team;
  begin_team(&team);
  share(&team, loop);
  end_team(&team);
}

void parallel_for(int threads, int count, Task task, void* context) {
  Loop loop = {.task = task,
               .context = context,
               .count = count,
               .threads = allowed_threads(threads),
               .locale = uselocale((locale_t)0),
               .parent = running_loop};
  if (loop.threads == 1 || count <= 1) {
    take_tasks(&loop);
  } else if (own_team) {
    share(own_team, &loop);
  } else {
    share_with_new_team(&loop);
  }
  if (loop.failed) out_of_memory();
}
