#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/sandbox.h"
#include "process.h"

static void test_ctrl_c_waits_for_the_save_and_then_ends_the_process(void** state) {
  (void)state;
  pid_t child = fork();
  if (child == 0) {
    signal(SIGINT, SIG_DFL);
    hold_interrupts();
    raise(SIGINT);
    mkdir("saved", 0777);
    release_interrupts();
    _exit(0);
  }
  int status;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
  assert_true(path_exists("saved"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_ctrl_c_waits_for_the_save_and_then_ends_the_process)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
