// The command as a user runs it: in a process of its own, with an empty environment.
#ifndef ATREST_TESTS_HARNESS_COMMAND_H_
#define ATREST_TESTS_HARNESS_COMMAND_H_

#include <stdio.h>
#include <sys/types.h>

#include "harness/sandbox.h"

typedef struct {
  pid_t id;
  FILE *out, *err;
} Process;

typedef struct {
  int code;  ///< 128 plus the signal, if one ended it
  const char *out, *err;
} Ending;

/// `words` and `environment` end with NULL.
Process process_start(char** words, char** environment);
Ending process_finish(Arena* arena, Process process);

#define START_ATREST(...) \
  process_start((char*[]){ATREST_COMMAND, __VA_ARGS__, NULL}, (char*[]){NULL})
#define ATREST(box, ...) process_finish(((Sandbox*)(box))->arena, START_ATREST(__VA_ARGS__))

/// Exit code 2, nothing on stdout, and `cause` on stderr.
void assert_refused(Ending ending, const char* cause);

/// Shows stderr if the code is another.
Ending assert_exits(Ending ending, int code);

/// A short sleep for a loop that waits on another process. Fails the test once it is clear that the
/// wait is in vain. `tries` starts at 0.
void keep_waiting(int* tries, const char* for_what);

#endif  // ATREST_TESTS_HARNESS_COMMAND_H_
