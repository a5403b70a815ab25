// What each fuzz_*.c defines. driver.c makes a libFuzzer target of it.
#ifndef ATREST_TESTS_FUZZ_TARGET_H_
#define ATREST_TESTS_FUZZ_TARGET_H_

#include "fuzz/bundle.h"

/// Reads the bundle's files, of which there is at least one. They lie in the current folder too.
void fuzz_read(Arena* arena, Bundle files);

/// To ask an arena for more at once is a finding. It follows from the stated limits of the formats.
extern const size_t kMostMegabytes;

/// Ends the run with a finding unless `holds`.
void expect(bool holds, const char* what);

/// Returns `succeeded`. A failure must be an input error with a message. Clears the error.
bool is_accepted(bool succeeded, Error* error);

#endif  // ATREST_TESTS_FUZZ_TARGET_H_
