// Several files as one input of a fuzzer, in the form that `tail -v -n +1 FILES` prints: each comes
// after a line "==> path <==".
#ifndef ATREST_TESTS_FUZZ_BUNDLE_H_
#define ATREST_TESTS_FUZZ_BUNDLE_H_

#include "core/file.h"
#include "core/text.h"

typedef struct {
  const char* path;  ///< relative, and without ".."
  Bytes content;
} BundledFile;

typedef LIST(BundledFile) Bundle;

/// The contents point into `bytes`. Files with other paths than the above are left out.
Bundle bundle_split(Arena* arena, Bytes bytes);

void bundle_add(Text* text, BundledFile file);

#endif  // ATREST_TESTS_FUZZ_BUNDLE_H_
