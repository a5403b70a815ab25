#define _GNU_SOURCE  // for MAP_ANONYMOUS
#include "workers.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// In memory that the parent and the child share.
typedef struct {
  pid_t child;  // 0 if the slot is free
  int index;
  struct timespec start;
  bool finished;
  AtrestOutcome outcome;
} Slot;

static const AtrestOutcome kNoResult = {.size = sizeof(AtrestOutcome), .status = "error"};

static _Noreturn void run_child(const Workers* workers, Slot* slot, pid_t parent) {
  // The child ends with its parent. Otherwise it could write the same folder as a restarted batch.
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != parent) _exit(1);
  signal(SIGALRM, SIG_DFL);
  alarm((unsigned)workers->timeout);
  workers->work(workers->context, slot->index, &slot->outcome);
  slot->finished = true;
  _exit(0);
}

static bool start(const Workers* workers, Slot* slot, int index) {
  *slot = (Slot){.index = index, .outcome = kNoResult};
  clock_gettime(CLOCK_MONOTONIC, &slot->start);
  pid_t parent = getpid();
  fflush(NULL);
  pid_t child = fork();
  if (child == 0) run_child(workers, slot, parent);
  if (child > 0) {
    slot->child = child;
    return true;
  }
  snprintf(slot->outcome.message, sizeof slot->outcome.message,
           "no process could be started: %s; give fewer --jobs", strerror(errno));
  workers->done(workers->context, index, &slot->outcome);
  return false;
}

static void explain_early_exit(const Workers* workers, int status, AtrestOutcome* outcome) {
  *outcome = kNoResult;
  char* text = outcome->message;
  const size_t room = sizeof outcome->message;
  if (!WIFSIGNALED(status)) {
    snprintf(text, room, "its process ended early, with code %d", WEXITSTATUS(status));
  } else if (WTERMSIG(status) == SIGALRM) {
    snprintf(text, room, "it took over %d s; give a longer --timeout", workers->timeout);
  } else {
    snprintf(text, room, "its process ended by a signal: %s%s", strsignal(WTERMSIG(status)),
             WTERMSIG(status) == SIGKILL ? "; if memory ran out, give fewer --jobs" : "");
  }
}

// Waits for a child to end, and gives its slot.
static Slot* finish_one(const Workers* workers, Slot* slots, int slot_count) {
  for (;;) {
    int status;
    pid_t child = wait(&status);
    for (Slot* slot = slots; child > 0 && slot < slots + slot_count; slot++) {
      if (slot->child != child) continue;
      struct timespec now;
      clock_gettime(CLOCK_MONOTONIC, &now);
      if (!slot->finished) explain_early_exit(workers, status, &slot->outcome);
      slot->outcome.seconds = (double)(now.tv_sec - slot->start.tv_sec) +
                              1e-9 * (double)(now.tv_nsec - slot->start.tv_nsec);
      slot->child = 0;
      workers->done(workers->context, slot->index, &slot->outcome);
      return slot;
    }
  }
}

bool workers_run(const Workers* workers, int count) {
  size_t size = (size_t)workers->jobs * sizeof(Slot);
  Slot* slots = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (slots == MAP_FAILED) return false;
  signal(SIGCHLD, SIG_DFL);  // if it were ignored, no child could be waited for
  int running = 0;
  for (int index = 0; index < count; index++) {
    Slot* slot = slots;
    if (running == workers->jobs) {
      slot = finish_one(workers, slots, workers->jobs);
      running--;
    }
    while (slot->child) slot++;
    running += start(workers, slot, index);
  }
  for (; running > 0; running--) finish_one(workers, slots, workers->jobs);
  munmap(slots, size);
  return true;
}
