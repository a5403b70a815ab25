#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "core/parallel.h"
#include "harness/sandbox.h"

enum { TASKS = 16 };

// The linker sends the loop's calls of pthread_create here.
typedef void* (*Start)(void*);
int real_create(pthread_t* thread, const pthread_attr_t* attributes, Start start,
                void* argument) __asm__("__real_pthread_create");
// NOLINTNEXTLINE(misc-use-internal-linkage): the linker must see it.
int limited_create(pthread_t* thread, const pthread_attr_t* attributes, Start start,
                   void* argument) __asm__("__wrap_pthread_create");

static atomic_int starts, most_starts;

int limited_create(pthread_t* thread, const pthread_attr_t* attributes, Start start,
                   void* argument) {
  if (starts >= most_starts) return EAGAIN;
  starts++;
  return real_create(thread, attributes, start, argument);
}

static void allow_threads(int count) {
  starts = 0;
  most_starts = count;
}

static void count_run(void* context, int index, Arena* scratch) {
  (void)scratch;
  ((int*)context)[index]++;
}

static void run_counted(void* context, int index, Arena* scratch) {
  (void)scratch;
  parallel_for(4, TASKS, count_run, (int*)context + (ptrdiff_t)index * TASKS);
}

static void test_each_task_runs_once_however_few_threads_start(void** state) {
  (void)state;
  for (int allowed = 0; allowed <= 4; allowed++) {
    int runs[TASKS] = {0};
    allow_threads(allowed);
    parallel_for(4, TASKS, count_run, runs);
    assert_int_equal(starts, allowed < 3 ? allowed : 3);
    for (int i = 0; i < TASKS; i++) assert_int_equal(runs[i], 1);
  }
}

static void test_a_nested_loop_starts_no_more_threads(void** state) {
  (void)state;
  int runs[TASKS * TASKS] = {0};
  allow_threads(1000);
  parallel_for(2, TASKS, run_counted, runs);
  assert_int_equal(starts, 1);
  for (int i = 0; i < TASKS * TASKS; i++) assert_int_equal(runs[i], 1);
}

static void test_kept_threads_serve_every_loop(void** state) {
  (void)state;
  int runs[TASKS] = {0};
  Arena arena = {0};
  allow_threads(1000);
  parallel_keep_threads(&arena);
  for (int loop = 0; loop < 100; loop++) parallel_for(3, TASKS, count_run, runs);
  arena_release(&arena);
  assert_int_equal(starts, 2);
  for (int i = 0; i < TASKS; i++) assert_int_equal(runs[i], 100);
}

static void meet(void* context, int index, Arena* scratch) {
  (void)index;
  (void)scratch;
  pthread_barrier_wait(context);
}

static void meet_in_first_task(void* context, int index, Arena* scratch) {
  (void)scratch;
  if (index == 0) parallel_for(0, 2, meet, context);
}

// The two inner tasks wait for each other, so they end only if each has a thread.
static void test_an_idle_thread_joins_a_nested_loop(void** state) {
  (void)state;
  pthread_barrier_t barrier;
  assert_int_equal(pthread_barrier_init(&barrier, NULL, 2), 0);
  allow_threads(1000);
  parallel_for(2, TASKS, meet_in_first_task, &barrier);
  assert_int_equal(starts, 1);
  pthread_barrier_destroy(&barrier);
}

static void test_one_thread_stays_one_in_nested_loops(void** state) {
  (void)state;
  int runs[TASKS * TASKS] = {0};
  allow_threads(1000);
  parallel_for(1, TASKS, run_counted, runs);
  assert_int_equal(starts, 0);
}

static void test_the_default_count_follows_the_environment(void** state) {
  (void)state;
  int runs[TASKS] = {0};
  allow_threads(1000);
  assert_int_equal(setenv("OMP_NUM_THREADS", "7", 1), 0);
  parallel_for(0, TASKS, count_run, runs);
  assert_int_equal(starts, 6);
}

static void greedy_task(void* context, int index, Arena* scratch) {
  if (index == 3) arena_alloc(scratch, SIZE_MAX / 2, 8);
  ((int*)context)[index] = 1;
}

static void run_greedy(void* context) {
  parallel_for(2, TASKS, greedy_task, context);
}

static void test_lack_of_memory_in_a_thread_reaches_the_guard(void** state) {
  (void)state;
  int done[TASKS] = {0};
  allow_threads(1);
  assert_false(guarded(run_greedy, done));
  for (int i = 0; i < TASKS; i++) assert_int_equal(done[i], i != 3);
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOXED(test_each_task_runs_once_however_few_threads_start),
                                     SANDBOXED(test_a_nested_loop_starts_no_more_threads),
                                     SANDBOXED(test_kept_threads_serve_every_loop),
                                     SANDBOXED(test_an_idle_thread_joins_a_nested_loop),
                                     SANDBOXED(test_one_thread_stays_one_in_nested_loops),
                                     SANDBOXED(test_the_default_count_follows_the_environment),
                                     SANDBOXED(test_lack_of_memory_in_a_thread_reaches_the_guard)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
