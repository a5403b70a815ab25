// Assertions on what import accepts and refuses, and files that are not text.
#ifndef ATREST_TESTS_SCENE_IMPORT_CHECKS_H_
#define ATREST_TESTS_SCENE_IMPORT_CHECKS_H_

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "geometry/vec.h"
#include "harness/sandbox.h"

static inline Bytes read_bytes(Sandbox* box, const char* path) {
  Bytes bytes = {"", 0};
  assert_succeeds(box, file_read(box->arena, path, &bytes, &box->error));
  return bytes;
}

static inline void write_bytes(const char* path, Bytes bytes) {
  FILE* file = fopen(path, "wb");
  size_t written = file ? fwrite(bytes.data, 1, bytes.size, file) : 0;
  assert_true(file && fclose(file) == 0 && written == bytes.size);
}

/// Asserts that a call failed with an input error whose message holds `part`.
static inline void assert_refused(Sandbox* box, bool succeeded, const char* part) {
  if (succeeded) fail_msg("accepted, in place of \"%s\"", part);
  assert_int_equal(box->error.kind, ERROR_INPUT);
  assert_contains(box->error.message, part);
  box->error.kind = ERROR_NONE;
}

static inline void assert_at(Vec3 point, Vec3 expected, double tolerance) {
  if (distance(point, expected) <= tolerance) return;
  fail_msg("%g %g %g is not %g %g %g", point.x, point.y, point.z, expected.x, expected.y,
           expected.z);
}

#endif  // ATREST_TESTS_SCENE_IMPORT_CHECKS_H_
