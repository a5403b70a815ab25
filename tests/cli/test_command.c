#include <jansson.h>
#include <string.h>

#include "harness/command.h"
#include "harness/example.h"
#include "simulator/simulator.h"

static void set_first_object(const char* key, const char* value) {
  json_t* manifest = json_load_file(MANIFEST, 0, NULL);
  json_t* object = json_array_get(json_object_get(manifest, "objects"), 0);
  assert_int_equal(json_object_set_new(object, key, json_string(value)), 0);
  assert_int_equal(json_dump_file(manifest, MANIFEST, 0), 0);
  json_decref(manifest);
}

static void test_help_and_version(void** state) {
  Ending outcomes[] = {ATREST(*state, "--help"), ATREST(*state, "fit", "--help"),
                       ATREST(*state, "--version")};
  const char* expected[] = {"usage: atrest", "--threads", "MuJoCo 3."};
  for (int i = 0; i < 3; i++) {
    assert_int_equal(outcomes[i].code, 0);
    assert_contains(outcomes[i].out, expected[i]);
  }
}

static void test_bad_usage_exits_2(void** state) {
  assert_refused(ATREST(*state, NULL), "usage");
  assert_refused(ATREST(*state, "fly"), "'fly'");
  assert_refused(ATREST(*state, "fit", "-o", "out"), "manifest");
  assert_refused(ATREST(*state, "fit", "a.json"), "-o out");
  assert_refused(ATREST(*state, "fit", "a.json", "b.json", "-o", "out"), "b.json");
  assert_refused(ATREST(*state, "fit", "a.json", "-o"), "missing after -o");
  assert_refused(ATREST(*state, "fit", "a.json", "--fast"), "--fast");
  assert_refused(ATREST(*state, "fit", "a.json", "-o", "out", "--threads", "2x"), "'2x'");
  assert_refused(ATREST(*state, "fit", "a.json", "-o", "out", "--cone-share=2"), "cone_share");
  assert_refused(ATREST(*state, "fit", "a.json", "-o", "out", "--method=x"), "sparcs");
  assert_refused(ATREST(*state, "fit", "a.json", "-o", "out"), "a.json");
  assert_int_equal(folder_size("."), 0);
}

static void test_a_fit_exits_0_and_its_model_can_be_moved(void** state) {
  Sandbox* box = *state;
  const char* name = "../<b> & \"c'/d";
  write_example(box, "tower", 2);
  set_first_object("name", name);
  Ending outcome = ATREST(box, "fit", MANIFEST, "-o", "out");
  assert_int_equal(outcome.code, 0);
  assert_contains(outcome.err, "settle");
  assert_contains(outcome.out, name);
  assert_contains(outcome.out, "At rest: out/scene.xml");
  assert_int_equal(folder_size("."), 2);
  assert_int_equal(folder_size("out"), 6);

  assert_int_equal(rename("out", "else where"), 0);
  mjModel* model = own_model(box->arena, mj_loadXML("else where/scene.xml", NULL, NULL, 0));
  assert_non_null(model);
  assert_int_equal(mj_name2id(model, mjOBJ_BODY, name), 1);
}

static void test_json_prints_the_report_and_quiet_only_warnings(void** state) {
  Sandbox* box = *state;
  write_example(box, "tower", 2);
  set_first_object("fricton", "high");
  Ending outcome = ATREST(box, "fit", "--json", "--quiet", "--threads", "1", MANIFEST, "-o", "out");
  assert_int_equal(outcome.code, 0);
  assert_string_equal(outcome.out, read_text(box->arena, "out/report.json"));
  assert_contains(outcome.out, "\"threads\": 1");
  assert_contains(outcome.out, "fricton");
  assert_contains(outcome.err, "warning: ");
  assert_string_equal(strchr(outcome.err, '\n'), "\n");
}

static void test_flags_go_over_the_manifest_and_the_report_names_the_method(void** state) {
  Sandbox* box = *state;
  write_example(box, "tower", 2);
  add_to_manifest(box, "\"options\": {\"method\": \"sparcs\", \"retries\": 9}");
  Ending ending = assert_exits(ATREST(box, "fit", MANIFEST, "-o", "out", "--json"), 0);
  assert_contains(ending.out, "\n  \"method\": \"sparcs\"");
  char* methods[] = {"seat", "both"};
  for (int i = 0; i < 2; i++) {
    ending = ATREST(box, "fit", MANIFEST, "-o", "out", "--json", "--retries=3", "--no-texture",
                    "--method", methods[i]);
    assert_exits(ending, 0);
    assert_contains(ending.out, arena_format(box->arena, "\n  \"method\": \"%s\"", methods[i]));
    assert_contains(ending.out, "\"retries\": 3");
    assert_null(strstr(read_text(box->arena, "out/scene.xml"), "<texture"));
  }
}

static void test_a_floating_object_exits_1_by_name(void** state) {
  Sandbox* box = *state;
  ExampleTruth truth = write_example(box, "floating", 0);
  Ending outcome = ATREST(box, "fit", MANIFEST, "-o", "out");
  assert_int_equal(outcome.code, 1);
  const char* name = truth.objects[truth.object_count - 1].name;
  assert_contains(outcome.err, arena_format(box->arena, "\"%s\" is not at rest: nothing", name));
  const char* report = read_text(box->arena, "out/report.json");
  assert_contains(report, "\"at_rest\": false");
  assert_contains(report, "\"attempts\": 1,");
  assert_true(path_exists("out/scene.xml"));
}

static void test_a_slippery_slope_is_retried_once_and_exits_1(void** state) {
  Sandbox* box = *state;
  ExampleTruth truth = write_example(box, "slope", 0);
  Ending outcome = ATREST(box, "fit", MANIFEST, "-o", "out", "--json", "--retries", "3");
  assert_int_equal(outcome.code, 1);
  const char* name = truth.objects[0].name;
  assert_contains(outcome.err, arena_format(box->arena, "\"%s\" is not at rest", name));
  assert_contains(outcome.out, "\"attempts\": 2,");
}

static void test_bad_input_leaves_earlier_results(void** state) {
  Sandbox* box = *state;
  write_example(box, "tower", 2);
  assert_int_equal(ATREST(box, "fit", MANIFEST, "-o", "out").code, 0);
  const char* before = folder_snapshot(box->arena, "out");
  assert_refused(ATREST(box, "fit", MANIFEST, "-o", "out/scene.xml"), "is a file");
  set_first_object("mesh", "absent.obj");
  assert_refused(ATREST(box, "fit", MANIFEST, "-o", "out"), "absent.obj");
  assert_string_equal(folder_snapshot(box->arena, "out"), before);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_help_and_version),
      SANDBOXED(test_bad_usage_exits_2),
      SANDBOXED(test_a_fit_exits_0_and_its_model_can_be_moved),
      SANDBOXED(test_json_prints_the_report_and_quiet_only_warnings),
      SANDBOXED(test_flags_go_over_the_manifest_and_the_report_names_the_method),
      SANDBOXED(test_a_floating_object_exits_1_by_name),
      SANDBOXED(test_a_slippery_slope_is_retried_once_and_exits_1),
      SANDBOXED(test_bad_input_leaves_earlier_results)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
