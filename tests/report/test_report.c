#include <jansson.h>

#include "core/json.h"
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

static void test_the_report_lists_the_scenery_and_the_way_up(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = blocks_plank_on_a_step(box->arena);
  blocks->estimate.bodies[0].is_held = true;
  blocks->estimate.world_to_model.linear = rotation_from_vector(vec3(M_PI / 2, 0, 0));
  Scenery scenery[] = {{.name = "support"},
                       {.name = "step", .kind = SCENERY_HIDDEN},
                       {.name = "wall <1>", .kind = SCENERY_HULLS}};
  const Observation observation = {.objects = blocks->observation.objects,
                                   .up_source = UP_FROM_WALLS,
                                   .up_reason = "why",
                                   .scenery = scenery,
                                   .scenery_count = 3};
  const ObjectReport object = {.body = blocks->estimate.bodies};
  const FitReport report = {
      .observation = &observation, .estimate = &blocks->estimate, .objects = &object};

  json_t* root = json_owned(box->arena, json_loads(report_json(box->arena, &report), 0, NULL));
  const char *source, *reason, *kinds[3], *name;
  int is_held, geoms;
  Vec3 up, size;
  double row[4];
  assert_int_equal(
      json_unpack(root, "{s:{s:s, s:s, s:[FFF!]}, s:[{s:b}]}", "up", "source", &source, "reason",
                  &reason, "direction", &up.x, &up.y, &up.z, "objects", "held", &is_held),
      0);
  assert_int_equal(json_unpack(root, "{s:[{s:s}, {s:s}, {s:s, s:s, s:i, s:[[FFFF!]], s:[FFF!]}!]}",
                               "scenery", "kind", &kinds[0], "kind", &kinds[1], "kind", &kinds[2],
                               "name", &name, "geoms", &geoms, "pose", &row[0], &row[1], &row[2],
                               &row[3], "size", &size.x, &size.y, &size.z),
                   0);
  assert_string_equal(arena_format(box->arena, "%s %s %s %s %s %s", source, reason, kinds[0],
                                   kinds[1], kinds[2], name),
                      "walls why slab hidden hulls wall <1>");
  assert_true(is_held && geoms == 2);
  assert_near(distance(up, vec3(0, 1, 0)), 0, 1e-9);
  assert_near(distance(size, vec3(0.1, 0.2, 0.3)), 0, 1e-9);
  assert_near(row[3], 0.15, 1e-9);
}

static json_t* object_with(Sandbox* box, Confidence confidence) {
  Blocks* blocks = blocks_plank_on_a_step(box->arena);
  blocks->estimate.bodies[0].confidence = confidence;
  const ObjectReport object = {.body = blocks->estimate.bodies};
  const FitReport report = {.estimate = &blocks->estimate, .objects = &object};
  json_t* root = json_owned(box->arena, json_loads(report_json(box->arena, &report), 0, NULL));
  return json_array_get(json_object_get(root, "objects"), 0);
}

static void test_the_report_says_what_was_guessed(void** state) {
  Confidence read;
  int is_doubtful;
  assert_int_equal(
      json_unpack(object_with(*state, (Confidence){0.4, 0.1, 2, 0.3, 0}),
                  "{s:F, s:F, s:F, s:F, s:b, s:[!], s:n}", "seen_share", &read.seen_share,
                  "invented_share", &read.invented_share, "density_change", &read.density_change,
                  "least_friction", &read.least_friction, "doubtful", &is_doubtful, "doubts",
                  "doubt_reason"),
      0);
  assert_true(read.seen_share == 0.4 && read.invented_share == 0.1 && read.density_change == 2 &&
              read.least_friction == 0.3 && !is_doubtful);

  const char *first, *second, *reason;
  assert_int_equal(
      json_unpack(
          object_with(*state, (Confidence){0.04, 0, 1, 0.75, DOUBT_LITTLE_SEEN | DOUBT_FRICTION}),
          "{s:b, s:[ss!], s:s}", "doubtful", &is_doubtful, "doubts", &first, &second,
          "doubt_reason", &reason),
      0);
  assert_true(is_doubtful);
  assert_string_equal(first, "little_seen");
  assert_string_equal(second, "friction");
  assert_contains(reason, "Only 4% of its surface was seen");
  assert_contains(reason, "side. It needs a friction of 0.75");
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOXED(test_the_report_holds_text_and_numbers_as_given),
                                     SANDBOXED(test_the_report_says_what_was_guessed),
                                     SANDBOXED(test_the_report_lists_the_scenery_and_the_way_up)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
