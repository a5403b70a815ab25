#include <atrest.h>
#include <locale.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "harness/example.h"

// The model and its meshes as text. The reports are left out, since they hold timings.
static const char* saved_model(Sandbox* box, AtrestResult* result) {
  assert_int_equal(atrest_result_save(result, "out", NULL), ATREST_OK);
  atrest_result_free(result);
  write_text("out/report.json", "");
  write_text("out/report.html", "");
  return folder_snapshot(box->arena, "out");
}

static AtrestResult* fit(const AtrestOptions* options) {
  AtrestResult* result;
  AtrestError error = {"stale"};
  AtrestStatus status = atrest_fit_file(MANIFEST, options, &result, &error);
  assert_string_equal(error.message, "");
  assert_int_equal(status, ATREST_OK);
  return result;
}

static void test_a_result_describes_its_objects(void** state) {
  ExampleTruth truth = write_example(*state, "tower", 2);
  AtrestResult* result = fit(NULL);
  assert_true(atrest_result_at_rest(result));
  assert_contains(atrest_result_report(result), "\"at_rest\": true");
  assert_int_equal(atrest_result_object_count(result), 2);
  assert_true(!atrest_result_object(result, -1) && !atrest_result_object(result, 2));
  const AtrestObject* top = atrest_result_object(result, 1);
  assert_string_equal(top->name, truth.objects[1].name);
  assert_string_equal(top->status, "rests");
  assert_int_equal(top->rests_on_count, 1);
  assert_string_equal(top->rests_on[0], truth.objects[0].name);
  Vec3 origin = vec3(top->pose[3], top->pose[7], top->pose[11]);
  assert_true(distance(origin, truth.objects[1].pose.offset) < 0.01 && top->pose[15] == 1);
  assert_int_equal(folder_size("."), 1);
  atrest_result_free(result);
}

static void assert_refused(const char* manifest, const AtrestOptions* options, const char* cause) {
  AtrestResult* result;
  AtrestError error;
  assert_int_equal(atrest_fit_file(manifest, options, &result, &error), ATREST_ERROR_INPUT);
  assert_null(result);
  assert_contains(error.message, cause);
}

static void test_bad_arguments_are_errors(void** state) {
  (void)state;
  assert_refused(NULL, NULL, "manifest");
  assert_refused("absent.json", NULL, "absent.json");
  assert_refused("absent.json", &(AtrestOptions){0}, "atrest_default_options");
  AtrestOptions options = atrest_default_options();
  options.cone_share = NAN;
  assert_refused("absent.json", &options, "cone_share");
  options = atrest_default_options();
  options.max_hulls = 0;
  assert_refused("absent.json", &options, "max_hulls");
  options = atrest_default_options();
  options.method = 3;
  assert_refused("absent.json", &options, "method");
  assert_int_equal(atrest_result_save(NULL, "out", NULL), ATREST_ERROR_INPUT);
}

static void test_a_summary_is_written_only_from_whole_rows(void** state) {
  AtrestOutcome rows[] = {
      {sizeof *rows, "=a", "a,b.json", "at_rest", 0.5, 0.25, .objects = 2, .doubtful = 1},
      {sizeof *rows, "b", "b.json", .message = "\"no\""}};
  assert_int_equal(atrest_save_summary(rows, 2, "out", NULL), ATREST_ERROR_INPUT);
  assert_int_equal(atrest_save_summary(NULL, 0, "out/deep", NULL), ATREST_OK);
  assert_true(path_exists("out/deep") && folder_size("out/deep") == 0);
  rows[1].status = "error";
  assert_int_equal(atrest_save_summary(rows, 2, "out", NULL), ATREST_OK);
  assert_string_equal(strchr(read_text(((Sandbox*)*state)->arena, "out/summary.csv"), '\n'),
                      "\n'=a,\"a,b.json\",at_rest,2,0.5,0.25,0.000,false,,1\n"
                      "b,b.json,error,,,,0.000,false,\"\"\"no\"\"\",\n");
  rows[0].size = offsetof(AtrestOutcome, doubtful);  // as in release 0.1
  assert_int_equal(atrest_save_summary(rows, 1, "out", NULL), ATREST_OK);
  assert_contains(read_text(((Sandbox*)*state)->arena, "out/summary.csv"), ",false,,\n");
  assert_int_equal(atrest_save_summary(rows, 1, "out/summary.csv", NULL), ATREST_ERROR_OUTPUT);
}

static void test_options_may_be_shorter_but_not_longer(void** state) {
  (void)state;
  AtrestOptions options = {.max_hulls = -1};
  atrest_init_options(&options, offsetof(AtrestOptions, max_hulls));
  assert_int_equal(options.max_hulls, -1);
  assert_refused("absent.json", &options, "absent.json");
  options.size = sizeof options + 8;
  assert_refused("absent.json", &options, "newer");
}

typedef struct {
  const char* step;
  int refusals;
} Canceller;

static bool cancel_at(void* user, const char* step, double fraction) {
  Canceller* canceller = user;
  assert_true(fraction >= 0 && fraction <= 1);
  canceller->refusals += canceller->refusals > 0 || strcmp(step, canceller->step) == 0;
  return canceller->refusals == 0;
}

static void test_progress_cancels_at_any_step(void** state) {
  write_example(*state, "tower", 2);
  const char* steps[] = {"import", "perceive", "seat", "export", "settle", "texture", "report"};
  for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
    Canceller canceller = {steps[i], 0};
    AtrestOptions options = atrest_default_options();
    options.progress = cancel_at;
    options.user = &canceller;
    AtrestResult* result;
    assert_int_equal(atrest_fit_file(MANIFEST, &options, &result, NULL), ATREST_CANCELLED);
    assert_null(result);
    assert_int_equal(canceller.refusals, 1);
  }
}

static void* fit_on(void* threads) {
  AtrestOptions options = atrest_default_options();
  options.threads = *(int*)threads;
  AtrestResult* result;
  (void)atrest_fit_file(MANIFEST, &options, &result, NULL);
  return result;
}

static void test_fits_at_once_on_any_thread_count_give_one_model(void** state) {
  write_example(*state, "tower", 3);
  int counts[] = {1, 3};
  pthread_t threads[2];
  void* results[2];
  for (int i = 0; i < 2; i++)
    assert_int_equal(pthread_create(&threads[i], NULL, fit_on, &counts[i]), 0);
  for (int i = 0; i < 2; i++) assert_int_equal(pthread_join(threads[i], &results[i]), 0);
  const char* first = saved_model(*state, results[0]);
  assert_string_equal(saved_model(*state, results[1]), first);
}

static bool expect_comma(void* user, const char* step, double fraction) {
  (void)user, (void)step, (void)fraction;
  return strcmp(localeconv()->decimal_point, ",") == 0;
}

static void test_a_decimal_comma_changes_nothing(void** state) {
  write_example(*state, "tower", 2);
  const char* plain = saved_model(*state, fit(NULL));
  // The build makes this locale where the system has a compiler for it.
  assert_int_equal(setenv("LOCPATH", LOCALE_FOLDER, 1), 0);
  if (!setlocale(LC_NUMERIC, "comma")) skip();
  AtrestOptions options = atrest_default_options();
  options.progress = expect_comma;
  AtrestResult* result = fit(&options);
  assert_true(expect_comma(NULL, "", 0));
  assert_contains(atrest_result_report(result), "\"timestep\": 0.002");
  assert_string_equal(saved_model(*state, result), plain);
  assert_non_null(setlocale(LC_NUMERIC, "C"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_result_describes_its_objects),
      SANDBOXED(test_bad_arguments_are_errors),
      SANDBOXED(test_a_summary_is_written_only_from_whole_rows),
      SANDBOXED(test_options_may_be_shorter_but_not_longer),
      SANDBOXED(test_progress_cancels_at_any_step),
      SANDBOXED(test_fits_at_once_on_any_thread_count_give_one_model),
      SANDBOXED(test_a_decimal_comma_changes_nothing)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
