// The subcommands. Each takes the words from its own name on, and gives the exit code.
#ifndef ATREST_CLI_COMMANDS_H_
#define ATREST_CLI_COMMANDS_H_

#include "flags.h"

int run_fit(int count, char** words);
int run_batch(int count, char** words);
int run_export(int count, char** words);
int run_validate(int count, char** words);
int run_import(int count, char** words);

#endif  // ATREST_CLI_COMMANDS_H_
