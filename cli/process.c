#define _GNU_SOURCE  // for sched_getaffinity
#include "process.h"

#include <sched.h>
#include <signal.h>
#include <stddef.h>

// A signal handler has no other way to reach the program.
static volatile sig_atomic_t interrupt;

static void note_interrupt(int number) {
  interrupt = number;
}

// Blocking would not do: the library's worker threads would take the signal instead.
static void handle_interrupts(void (*handler)(int)) {
  const int signals[] = {SIGINT, SIGTERM, SIGHUP};
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
    struct sigaction action;
    // One that is ignored, as under nohup, stays so.
    if (sigaction(signals[i], NULL, &action) != 0 || action.sa_handler == SIG_IGN) continue;
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    sigaction(signals[i], &action, NULL);
  }
}

void hold_interrupts(void) {
  handle_interrupts(note_interrupt);
  // A limit on file size then fails a write, like a full disk, instead of ending the process.
  signal(SIGXFSZ, SIG_IGN);
}

void release_interrupts(void) {
  handle_interrupts(SIG_DFL);
  if (interrupt) raise(interrupt);
}

int count_cores(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}
