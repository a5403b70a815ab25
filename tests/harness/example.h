// A small generated scene as a test's input.
#ifndef ATREST_TESTS_HARNESS_EXAMPLE_H_
#define ATREST_TESTS_HARNESS_EXAMPLE_H_

#include "examples/generator.h"
#include "harness/sandbox.h"

/// Where write_example puts the manifest.
#define MANIFEST "in/scene.json"

static inline ExampleTruth write_example(Sandbox* box, const char* kind, int objects) {
  ExampleTruth truth;
  ExampleOptions options = {.kind = kind, .seed = 1, .objects = objects};
  assert_succeeds(box, example_generate(box->arena, options, "in", &truth, &box->error));
  return truth;
}

/// Puts text such as `"gravity": [0, 0, -1]` at the start of the example's manifest.
static inline void add_to_manifest(Sandbox* box, const char* field) {
  write_text(MANIFEST,
             arena_format(box->arena, "{%s,%s", field, read_text(box->arena, MANIFEST) + 1));
}

#endif  // ATREST_TESTS_HARNESS_EXAMPLE_H_
