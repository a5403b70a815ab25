// The subcommands. Each takes the words from its own name on, and gives the exit code.
#ifndef ATREST_CLI_COMMANDS_H_
#define ATREST_CLI_COMMANDS_H_

#include <atrest.h>

#include "flags.h"

int run_fit(int count, char** words);
int run_batch(int count, char** words);
int run_validate(int count, char** words);
int run_import(int count, char** words);

/// The flags that `fit` and `batch` share.
void add_fit_flags(Command* command, AtrestOptions* options);

#endif  // ATREST_CLI_COMMANDS_H_
