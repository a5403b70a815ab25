#include <jansson.h>

#include "harness/blocks.h"
#include "harness/sandbox.h"
#include "report/report.h"

static void test_the_report_holds_text_and_numbers_as_given(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = blocks_create(box->arena);
  blocks_add(blocks, "unused", vec3(0.1, 0.1, 0.1), vec3(0, 0, 0));
  blocks->estimate.bodies[0].name = "<a> & \"caf\xc3\xa9\"\\";
  ObjectReport object = {.body = blocks->estimate.bodies,
                         .pose = {rotation_from_vector(vec3(0, 0, M_PI / 2)), {1, 2, 3}},
                         .status = "rests",
                         .drift = 2e-5,
                         .creep = NAN};
  PUSH(box->arena, object.rests_on, "world");
  FitReport report = {.version = "1", .mujoco_version = "2", .at_rest = true, .objects = &object};
  report.estimate = &blocks->estimate;
  report.seconds.settle = 0.25;
  PUSH(box->arena, report.warnings, "latin\xe9.obj");

  json_t* root = json_loads(report_json(box->arena, &report), 0, NULL);
  int format, at_rest;
  const char *name, *carrier, *warning;
  double settle, mass, density, drift, row[4];
  assert_int_equal(json_unpack(root, "{s:i, s:b, s:{s:F}, s:[s!]}", "atrest", &format, "at_rest",
                               &at_rest, "seconds", "settle", &settle, "warnings", &warning),
                   0);
  assert_int_equal(
      json_unpack(root, "{s:[{s:s, s:[[FFFF!]], s:F, s:[F!], s:F, s:[s!], s:n, s:n}!]}", "objects",
                  "name", &name, "pose", &row[0], &row[1], &row[2], &row[3], "mass", &mass,
                  "hull_densities", &density, "drift", &drift, "rests_on", &carrier, "creep",
                  "reason"),
      0);
  assert_true(format == 1 && at_rest && settle == 0.25);
  assert_true(mass == 0.5 && density == 500 && drift == 2e-5);
  assert_true(row[1] == -1 && row[3] == 1);
  assert_string_equal(name, object.body->name);
  assert_string_equal(carrier, "world");
  assert_string_equal(warning, "latin?.obj");
  json_decref(root);
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOXED(test_the_report_holds_text_and_numbers_as_given)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
