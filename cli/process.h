// Settings of the whole process, which the library leaves to its host.
#ifndef ATREST_CLI_PROCESS_H_
#define ATREST_CLI_PROCESS_H_

/// Defers SIGINT, SIGTERM and SIGHUP until release_interrupts, so that no save is cut short.
void hold_interrupts(void);

/// Ends the process by a signal that came meanwhile, and lets later ones act at once.
void release_interrupts(void);

/// The number of cores that this process may run on.
int count_cores(void);

#endif  // ATREST_CLI_PROCESS_H_
