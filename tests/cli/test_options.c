// Every row of the tables of options, in C and in a manifest. No option is named where it need not
// be, so a new row is tested too. tests/python/test_options.py adds the command and Python.
#include <math.h>
#include <string.h>

#include "harness/sandbox.h"
#include "pipeline/option_table.h"
#include "pipeline/options.h"

static bool has_range(const AtrestOption* option) {
  return option->type == ATREST_OPTION_INT || option->type == ATREST_OPTION_NUMBER;
}

static void set_number(const AtrestOption* option, void* options, double value) {
  void* field = (char*)options + option->offset;
  if (option->type == ATREST_OPTION_NUMBER) {
    *(double*)field = value;
  } else {
    *(int*)field = (int)value;
  }
}

// Moves an option from its default. Returns the new value as JSON, or NULL if it is a pointer.
static const char* change(Arena* arena, const AtrestOption* option, AtrestOptions* options) {
  void* field = (char*)options + option->offset;
  if (option->type == ATREST_OPTION_BOOL) {
    *(bool*)field = !*(bool*)field;
    return *(bool*)field ? "true" : "false";
  }
  if (option->type == ATREST_OPTION_CHOICE) {
    *(int*)field = *(int*)field == 0;
    return arena_format(arena, "\"%s\"", option->words[*(int*)field]);
  }
  if (has_range(option)) {
    const AtrestOptions before = *options;
    set_number(option, options, option->high);
    const bool is_new = memcmp(field, (const char*)&before + option->offset, option->size) != 0;
    if (!is_new) set_number(option, options, option->low);
    return arena_format(arena, "%.17g", is_new ? option->high : option->low);
  }
  static const double kRising[] = {0, 0, 0, 1, 2, 3, 4};
  if (option->type == ATREST_OPTION_NUMBERS) {
    *(const double**)field = kRising;
  } else {
    *(const char**)field = "text";
  }
  return NULL;
}

static bool same_value(const AtrestOption* option, const void* a, const void* b) {
  return memcmp((const char*)a + option->offset, (const char*)b + option->offset, option->size) ==
         0;
}

static void write_options(Sandbox* box, const char* name, const char* value) {
  write_text("a.json",
             arena_format(box->arena, "{\"atrest\": 1, \"options\": {\"%s\": %s}}", name, value));
}

static bool read_options(Sandbox* box, AtrestOptions* options) {
  return options_from_manifest(box->arena, "a.json", (ImportOptions){0}, options, &box->error);
}

static void test_a_manifest_sets_each_option_that_it_may(void** state) {
  Sandbox* box = *state;
  const AtrestOptions defaults = atrest_default_options();
  for (const AtrestOption* option = kFitOptions; option->name; option++) {
    AtrestOptions changed = defaults;
    const char* value = change(box->arena, option, &changed);
    // A manifest can only clear text, so that starts from the changed value.
    const AtrestOptions *before = value ? &defaults : &changed,
                        *after = value ? &changed : &defaults;
    AtrestOptions read = *before;
    write_options(box, option->name, value ? value : "false");
    assert_succeeds(box, read_options(box, &read));
    assert_true(same_value(option, &read, option->omit & ATREST_IN_MANIFEST ? before : after));

    AtrestOptions merged = defaults;
    options_prefer_caller(&changed, &merged);
    assert_true(same_value(option, &merged, value ? &changed : &defaults));
  }
}

static void test_a_manifest_gives_no_path_and_nothing_out_of_range(void** state) {
  Sandbox* box = *state;
  const char* cases[][2] = {{"cache", "\"folder\""}, {"cone_share", "0"}, {"tilt", "3"}};
  for (int i = 0; i < 3; i++) {
    AtrestOptions options = atrest_default_options();
    write_options(box, cases[i][0], cases[i][1]);
    assert_false(read_options(box, &options));
    assert_contains(box->error.message, "a.json");
    assert_contains(box->error.message, cases[i][0]);
  }
}

static void test_each_option_is_in_the_key_and_the_report_unless_it_omits_them(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  const AtrestOptions defaults = atrest_default_options();
  for (const AtrestOption* option = kFitOptions; option->name; option++) {
    AtrestOptions changed = defaults;
    change(arena, option, &changed);
    const char* key = options_cache_key(arena, &changed);
    assert_int_equal(strcmp(key, options_cache_key(arena, &defaults)) == 0,
                     (option->omit & ATREST_IN_CACHE_KEY) != 0);
    const ReportedOptions reported = options_for_report(arena, &changed);
    int listed = 0;
    for (int i = 0; i < reported.count; i++)
      listed += strcmp(reported.items[i].name, option->name) == 0;
    assert_int_equal(listed, !(option->omit & ATREST_IN_REPORT));
  }
}

static bool is_accepted(const AtrestOption* table, const AtrestOption* option, double value,
                        Error* error) {
  AtrestOptions fit = atrest_default_options();
  AtrestValidateOptions validate = atrest_default_validate_options();
  set_number(option, table == kFitOptions ? (void*)&fit : &validate, value);
  return options_read(&fit, &(AtrestOptions){0}, error) &&
         options_for_validation(&validate, &(ValidateOptions){0}, error);
}

static void test_each_range_is_checked(void** state) {
  Error* error = &((Sandbox*)*state)->error;
  const AtrestOption* tables[] = {kFitOptions, kValidateOptions};
  for (int t = 0; t < 2; t++) {
    for (const AtrestOption* option = tables[t]; option->name; option++) {
      if (!has_range(option)) continue;
      assert_true(is_accepted(tables[t], option, option->high, error));
      assert_int_equal(is_accepted(tables[t], option, option->low, error), !option->above_low);
      assert_false(is_accepted(tables[t], option, option->low - 1, error));
      assert_false(is_accepted(tables[t], option, option->high + 1, error));
      assert_contains(error->message, option->name);
      if (option->type == ATREST_OPTION_NUMBER)
        assert_false(is_accepted(tables[t], option, NAN, error));
    }
  }
}

// `fit` takes its limits from the validation stage, so these must be the defaults of `validate`.
static void test_fit_and_validate_have_the_same_limits(void** state) {
  Sandbox* box = *state;
  const AtrestValidateOptions ours = atrest_default_validate_options();
  const ValidateOptions theirs = validate_default_options();
  assert_true(ours.drift_limit == theirs.drift_limit && ours.energy_limit == theirs.energy_limit &&
              ours.penetration_limit == theirs.penetration_limit &&
              ours.drop_height == theirs.drop_height && ours.slide_speed == theirs.slide_speed &&
              ours.stop_speed == theirs.stop_speed && ours.stop_window == theirs.stop_window);
  assert_succeeds(box, options_read(NULL, &(AtrestOptions){0}, &box->error));
}

static void test_the_released_fields_stay_and_later_ones_avoid_padding(void** state) {
  (void)state;
  const size_t fit[] = {32, 36, 40, 48, 56, 64, 72, 80, 88, 92, 93, 94, 95, 96};
  const size_t validate[] = {24, 32, 40, 48, 56, 64, 72, 80, 88, 96, 104, 112, 120, 124};
  for (int i = 0; i < 14; i++) {
    assert_int_equal(atrest_fit_option(i)->offset, fit[i]);
    assert_int_equal(atrest_validate_option(i)->offset, validate[i]);
  }
  for (int i = 14; atrest_fit_option(i); i++) assert_int_equal(atrest_fit_option(i)->offset % 8, 0);
  for (int i = 14; atrest_validate_option(i); i++)
    assert_int_equal(atrest_validate_option(i)->offset % 8, 0);
  assert_int_equal(offsetof(AtrestOptions, manifest_options), 97);
  assert_null(atrest_fit_option(-1));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_manifest_sets_each_option_that_it_may),
      SANDBOXED(test_a_manifest_gives_no_path_and_nothing_out_of_range),
      SANDBOXED(test_each_option_is_in_the_key_and_the_report_unless_it_omits_them),
      SANDBOXED(test_each_range_is_checked),
      SANDBOXED(test_fit_and_validate_have_the_same_limits),
      SANDBOXED(test_the_released_fields_stay_and_later_ones_avoid_padding)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
