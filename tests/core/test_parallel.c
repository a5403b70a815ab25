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
                                     SANDBOXED(test_the_default_count_follows_the_environment),
                                     SANDBOXED(test_lack_of_memory_in_a_thread_reaches_the_guard)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
