#include <jansson.h>
#include <mujoco/mujoco.h>
#include <string.h>

#include "pages.h"

// Made once for all tests, since each takes two pictures.
static ValidationReport validation;
static const char* fit_page;

static int make_reports(void** state) {
  if (sandbox_open(state) != 0) return -1;
  validation = awkward_validation(*state, 1);
  fit_page = awkward_fit_page(*state, true);
  return 0;
}

static int occurrences(const char* text, const char* part) {
  int count = 0;
  for (text = strstr(text, part); text; text = strstr(text + 1, part)) count++;
  return count;
}

static void the_json_names_the_failure_and_the_settings(void** state) {
  (void)state;
  json_t* root = json_loads(report_file(validation, "report.json"), 0, NULL);
  int passed, substeps, samples;
  const char *mujoco, *name, *cause, *worst;
  double limit, time, drift;
  assert_int_equal(
      json_unpack(root, "{s:b, s:{s:s}, s:{s:i, s:F}}", "passed", &passed, "versions", "mujoco",
                  &mujoco, "options", "substeps", &substeps, "drift_limit", &limit),
      0);
  assert_int_equal(
      json_unpack(root, "{s:{s:{s:[{s:s, s:s, s:F}!], s:{s:{s:F, s:s}}}, s:{s:[{s:i}]}}}", "suites",
                  "settle", "failures", "name", &name, "cause", &cause, "time", &time, "spread",
                  "drift", "worst", &drift, "worst_body", &worst, "drop", "cases", "samples",
                  &samples),
      0);
  assert_true(!passed && !validation.passed && substeps == 5 && limit == 1e-3 && samples == 100);
  assert_string_equal(mujoco, mj_versionString());
  assert_string_equal(name, AWKWARD_NAME);
  assert_string_equal(worst, AWKWARD_NAME);
  assert_string_equal(cause, "floats");
  assert_true(time == 0.02 && drift > 0.01);
  assert_contains(validation.summary, "settle: " AWKWARD_NAME " floats at 0.02 s");
  assert_contains(validation.summary, "Failed: settle, step\n");
  json_decref(root);
}

static void the_csv_has_units_and_a_row_for_each_sample(void** state) {
  (void)state;
  const char* csv = report_file(validation, "drop.csv");
  assert_contains(csv,
                  "case,time_s,height_m,vertical_speed_m_per_s,clearance_m,contacts\n"
                  "\"</title><img src=x> &amp; \"\"b\"\", 'c'\",0.01,0.0994");
  assert_int_equal(occurrences(csv, "\n"), 1 + 2 * 100);
  assert_int_equal(occurrences(report_file(validation, "settle.csv"), "\nsound,"), 101);
  assert_int_equal(validation.files.count, 6);
}

static void the_files_are_the_same_for_any_thread_count(void** state) {
  ValidationReport three = awkward_validation(*state, 3);
  for (int i = 0; i < validation.files.count; i++)
    assert_true(strcmp(validation.files.items[i].text, three.files.items[i].text) == 0);
}

static void names_stay_text(void** state) {
  (void)state;
  const char* pages[] = {report_file(validation, "report.html"), fit_page};
  for (int i = 0; i < 2; i++) {
    assert_contains(pages[i], "&#60;img src=x&#62; &#38;amp; &#34;b&#34;, &#39;c&#39;");
    assert_int_equal(occurrences(pages[i], "</title><img"), 0);
    assert_int_equal(occurrences(pages[i], "<b>") + occurrences(pages[i], "<i>"), 0);
  }
}

static void a_fit_with_no_view_shows_the_scene_alone(void** state) {
  assert_int_equal(occurrences(fit_page, "<img "), 9);
  assert_int_equal(occurrences(awkward_fit_page(*state, false), "<img "), 5);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_json_names_the_failure_and_the_settings),
      cmocka_unit_test(the_csv_has_units_and_a_row_for_each_sample),
      cmocka_unit_test(the_files_are_the_same_for_any_thread_count),
      cmocka_unit_test(names_stay_text),
      cmocka_unit_test(a_fit_with_no_view_shows_the_scene_alone),
  };
  return cmocka_run_group_tests(tests, make_reports, sandbox_close);
}
