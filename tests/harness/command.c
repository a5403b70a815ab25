#include "harness/command.h"

#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { OUTPUT_LIMIT = 1 << 18 };
// Two minutes in all.
enum { NAP_NANOSECONDS = 10 * 1000 * 1000, MOST_NAPS = 12000 };

Process process_start(char** words, char** environment) {
  Process process = {.out = tmpfile(), .err = tmpfile()};
  assert_non_null(process.out);
  assert_non_null(process.err);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(process.out), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(process.err), STDERR_FILENO);
  assert_int_equal(posix_spawnp(&process.id, words[0], &actions, NULL, words, environment), 0);
  posix_spawn_file_actions_destroy(&actions);
  return process;
}

static const char* read_and_close(Arena* arena, FILE* file) {
  char* text = NEW(arena, char, OUTPUT_LIMIT + 1);
  assert_true(pread(fileno(file), text, OUTPUT_LIMIT, 0) >= 0);
  assert_int_equal(fclose(file), 0);
  return text;
}

Ending process_finish(Arena* arena, Process process) {
  int status;
  assert_int_equal(waitpid(process.id, &status, 0), process.id);
  return (Ending){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                  read_and_close(arena, process.out), read_and_close(arena, process.err)};
}

Ending assert_exits(Ending ending, int code) {
  if (ending.code != code) fail_msg("exit code %d, not %d: %s", ending.code, code, ending.err);
  return ending;
}

void assert_refused(Ending ending, const char* cause) {
  assert_contains(ending.err, cause);
  assert_exits(ending, 2);
  assert_string_equal(ending.out, "");
}

void keep_waiting(int* tries, const char* for_what) {
  if (++*tries > MOST_NAPS) fail_msg("waited in vain for %s", for_what);
  nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
}
