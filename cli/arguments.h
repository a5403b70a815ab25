// The command line of `atrest fit`.
#ifndef ATREST_CLI_ARGUMENTS_H_
#define ATREST_CLI_ARGUMENTS_H_

#include <atrest.h>

typedef struct {
  const char *manifest, *folder;
  AtrestOptions options;
  bool json, quiet, help;
} FitArguments;

/// `words` start with "fit". False after saying on stderr what is wrong.
bool parse_fit_arguments(int count, char** words, FitArguments* arguments);

void print_fit_help(void);

#endif  // ATREST_CLI_ARGUMENTS_H_
