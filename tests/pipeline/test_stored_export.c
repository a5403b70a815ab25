// Exporting a stored result through the public API. tests/python/test_export.py has the command,
// today's results and edited ones.
#include <atrest.h>
#include <string.h>

#include "harness/sandbox.h"

static void release(void* result) {
  atrest_result_free(result);
}

static AtrestResult* exported(Sandbox* box, const char* stored,
                              const AtrestExportOptions* options) {
  AtrestResult* result;
  AtrestError error;
  if (atrest_export(stored, options, &result, &error) != ATREST_OK) fail_msg("%s", error.message);
  arena_defer(box->arena, release, result);
  assert_true(atrest_result_at_rest(result));
  return result;
}

static void save(const AtrestResult* result, const char* folder) {
  AtrestError error;
  if (atrest_result_save(result, folder, &error) != ATREST_OK) fail_msg("%s", error.message);
}

static const char* file_text(const AtrestResult* result, const char* path) {
  for (int i = 0; i < atrest_result_file_count(result); i++) {
    const AtrestFile* file = atrest_result_file(result, i);
    if (strcmp(file->path, path) == 0) return file->data;
  }
  return NULL;
}

static void test_each_format_has_its_files_in_memory_and_on_disk(void** state) {
  Sandbox* box = *state;
  const char* const models[] = {"scene.xml", "poses.json", "scene.usda"};
  AtrestExportOptions options = atrest_default_export_options();
  for (options.format = 0; options.format < 3; options.format++) {
    const char *word = atrest_export_option(0)->words[options.format],
               *model = models[options.format];
    const AtrestResult* result = exported(box, RELEASED_RESULT, &options);
    assert_string_equal(atrest_result_model_file(result), model);
    assert_contains(file_text(result, model), "box1");
    assert_contains(atrest_result_report(result), arena_format(box->arena, "\"%s\"", word));
    assert_string_equal(atrest_result_object(result, 1)->rests_on[0], "box0");
    assert_true(atrest_result_object(result, 1)->fit > 1e-4);
    save(result, word);
    assert_string_equal(read_text(box->arena, arena_format(box->arena, "%s/%s", word, model)),
                        file_text(result, model));
    if (options.format == ATREST_FORMAT_MJCF) continue;
    struct mjSpec_* spec;
    assert_int_equal(atrest_result_spec(result, &spec, NULL), ATREST_ERROR_INPUT);
    assert_int_equal(atrest_result_save(result, "mjcf", NULL), ATREST_ERROR_OUTPUT);
  }
}

static void test_light_shapes_keep_the_masses_and_the_places(void** state) {
  Sandbox* box = *state;
  const AtrestResult* plain = exported(box, RELEASED_RESULT, NULL);
  AtrestExportOptions options = atrest_default_export_options();
  options.shapes = ATREST_SHAPES_LIGHT;
  options.contacts = ATREST_CONTACTS_SOFT;
  const AtrestResult* light = exported(box, RELEASED_RESULT, &options);
  for (int b = 0; b < 2; b++) {
    const AtrestObject *was = atrest_result_object(plain, b), *now = atrest_result_object(light, b);
    assert_near(now->mass / was->mass, 1, 1e-12);
    for (int k = 3; k < 12; k += 4) assert_near(now->pose[k], was->pose[k], 1e-3);
  }
  save(light, "light");
  assert_contains(atrest_result_report(exported(box, "light", NULL)), "\"contacts\": \"soft\"");
  assert_int_equal(atrest_result_save(exported(box, "light", NULL), "light/.", NULL),
                   ATREST_ERROR_OUTPUT);
}

// It cancels once the count that `user` points to has run out.
static bool count_down(void* user, const char* step, double fraction) {
  assert_true(*step && fraction >= 0 && fraction <= 1);
  return --*(int*)user > 0;
}

static void test_it_can_be_cancelled_from_start_to_end(void** state) {
  enum { PLENTY = 1000000 };
  int left = PLENTY;
  AtrestExportOptions options = atrest_default_export_options();
  options.shapes = ATREST_SHAPES_LIGHT;
  options.threads = 1;
  options.progress = count_down;
  options.user = &left;
  exported(*state, RELEASED_RESULT, &options);
  const int calls = PLENTY - left, stops[] = {1, 2, 3, calls / 2, calls};
  for (size_t i = 0; i < sizeof stops / sizeof *stops; i++) {
    AtrestResult* result;
    left = stops[i];
    assert_int_equal(atrest_export(RELEASED_RESULT, &options, &result, NULL), ATREST_CANCELLED);
    assert_null(result);
  }
}

static void assert_refused(const char* stored, const AtrestExportOptions* options,
                           const char* cause) {
  AtrestResult* result;
  AtrestError error;
  assert_int_equal(atrest_export(stored, options, &result, &error), ATREST_ERROR_INPUT);
  assert_null(result);
  assert_contains(error.message, cause);
}

static void test_bad_arguments_are_refused(void** state) {
  assert_refused(NULL, NULL, "needs a result's folder");
  assert_refused("nowhere", NULL, "nowhere is no folder");
  assert_refused(".", NULL, "scene.xml");
  assert_int_equal(atrest_export(RELEASED_RESULT, NULL, NULL, NULL), ATREST_ERROR_INPUT);
  assert_refused(RELEASED_RESULT, &(AtrestExportOptions){0}, "atrest_default_export_options()");
  for (int i = 0; atrest_export_option(i); i++) {
    const AtrestOption* row = atrest_export_option(i);
    const int values[] = {(int)row->low - 1, 5000};
    for (int k = 0; k < 2; k++) {
      AtrestExportOptions options = atrest_default_export_options();
      memcpy((char*)&options + row->offset, &values[k], sizeof(int));
      assert_refused(RELEASED_RESULT, &options, row->name);
    }
  }
  // A struct that ends before the options gets their defaults.
  const AtrestExportOptions older = {offsetof(AtrestExportOptions, format), .format = 7};
  assert_string_equal(atrest_result_model_file(exported(*state, RELEASED_RESULT, &older)),
                      "scene.xml");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_each_format_has_its_files_in_memory_and_on_disk),
      SANDBOXED(test_light_shapes_keep_the_masses_and_the_places),
      SANDBOXED(test_it_can_be_cancelled_from_start_to_end),
      SANDBOXED(test_bad_arguments_are_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
