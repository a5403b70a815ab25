#include "harness/sandbox.h"
#include "simulator/simulator.h"

static void warn_then_fail(void* steps) {
  mju_warning("only a warning");
  *(int*)steps = 1;
  mju_error("the arena is %s", "full");
  *(int*)steps = 2;
}

static void test_an_error_becomes_a_value_and_leaves_no_log(void** state) {
  Sandbox* box = *state;
  int steps = 0;
  assert_false(simulator_call(warn_then_fail, &steps, &box->error));
  assert_int_equal(steps, 1);
  assert_int_equal(box->error.kind, ERROR_INTERNAL);
  assert_contains(box->error.message, "the arena is full");
  assert_int_equal(folder_size("."), 0);
}

static void host_handler(const mjLogMessage* message) {
  assert_string_equal(message->subject, "the host's own");
  function_called();
}

static void test_the_host_keeps_its_handler(void** state) {
  Sandbox* box = *state;
  int steps = 0;
  mjfLogHandler before = mju_setLogHandler(host_handler);
  assert_false(simulator_call(warn_then_fail, &steps, &box->error));
  expect_function_call(host_handler);
  mju_warning("the host's own");
  mju_setLogHandler(before);
}

static void exhaust_memory(void* context) {
  (void)context;
  out_of_memory();
}

static void call_and_exhaust(void* box) {
  (void)simulator_call(exhaust_memory, NULL, &((Sandbox*)box)->error);
}

static void test_lack_of_memory_passes_through(void** state) {
  Sandbox* box = *state;
  assert_false(guarded(call_and_exhaust, box));
  assert_int_equal(box->error.kind, ERROR_NONE);
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOXED(test_an_error_becomes_a_value_and_leaves_no_log),
                                     SANDBOXED(test_the_host_keeps_its_handler),
                                     SANDBOXED(test_lack_of_memory_passes_through)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
