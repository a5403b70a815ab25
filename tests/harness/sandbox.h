// cmocka, and for each test an arena and an empty folder.
#ifndef ATREST_TESTS_HARNESS_SANDBOX_H_
#define ATREST_TESTS_HARNESS_SANDBOX_H_

// clang-format off
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
// clang-format on

#include "core/arena.h"
#include "core/error.h"

typedef struct {
  Arena* arena;
  const char* folder;  ///< the current one while the test runs
  Error error;
} Sandbox;

int sandbox_open(void** state);
int sandbox_close(void** state);

/// The test's state is a Sandbox.
#define SANDBOXED(test) cmocka_unit_test_setup_teardown(test, sandbox_open, sandbox_close)

#define assert_near(value, expected, tolerance) assert_double_equal(value, expected, tolerance)

#define assert_contains(text, part) assert_contains_at(text, part, __FILE__, __LINE__)
void assert_contains_at(const char* text, const char* part, const char* file, int line);

/// Fails the test with the sandbox's error message, unless `succeeded`.
static inline void assert_succeeds(const Sandbox* box, bool succeeded) {
  if (!succeeded) fail_msg("%s", box->error.message);
}

void write_text(const char* path, const char* text);
const char* read_text(Arena* arena, const char* path);
bool path_exists(const char* path);

/// Every name and every file's text under a folder, in a fixed order.
const char* folder_snapshot(Arena* arena, const char* folder);
int folder_size(const char* folder);

#endif  // ATREST_TESTS_HARNESS_SANDBOX_H_
