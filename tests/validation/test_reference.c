#include "models.h"

static const Validation* reference(Sandbox* box, double seconds) {
  const Validation* validation = NULL;
  assert_succeeds(
      box, validate_reference(box->arena, options_for(0, seconds), &validation, &box->error));
  return validation;
}

static void the_drops_are_as_stated(void** state) {
  const Validation* validation = reference(*state, 0);
  const SuiteResult* suite = &validation->suites[SUITE_DROP];
  assert_int_equal(validation->status, STATUS_PASS);
  const int samples[] = {150, 150, 75, 75}, updates[] = {150, 300, 75, 150};
  const double proxies[] = {13.2e-3, 7.8e-3, 24.0e-3, 13.2e-3};
  for (int i = 0; i < 4; i++) {
    const Case* drop = &suite->cases.items[i];
    assert_int_equal(drop->sample_count, samples[i]);
    assert_near(drop->figures.drop.updates, updates[i], 0);
    assert_near(drop->samples[samples[i] - 1].time, 1.5, 1e-9);
    assert_near(drop->samples[samples[i] - 1].height, 0.765, 2e-3);
    assert_near(drop->figures.drop.penetration_proxy, proxies[i], 0.05e-3);
    assert_near(drop->figures.drop.first_contact, sqrt(2 * 0.235 / 9.81), 0.02);
    // Only the stiffest case bounces clear of the table.
    double aloft = drop->figures.drop.separated - drop->figures.drop.first_contact;
    assert_int_equal(aloft > 0, i == 1);
  }
  assert_int_equal(suite->gates.count, 3);
  for (int i = 0; i < 3; i++) assert_int_equal(suite->gates.items[i].status, STATUS_PASS);
}

static void the_larger_friction_stops_each_cube(void** state) {
  const SuiteResult* suite = &reference(*state, 0)->suites[SUITE_SLIDE];
  const double frictions[] = {0.5, 0.8, 0.3, 0.8};
  for (int i = 0; i < 4; i++) {
    const SlideFigures* slide = &suite->cases.items[i].figures.slide;
    double coulomb = 2 * 2 / (2 * frictions[i] * 9.81);
    assert_near(slide->friction, frictions[i], 1e-9);
    // MuJoCo's cubes hop as they slide, and the one that grips most also rocks.
    assert_near(slide->stop_distance / coulomb, frictions[i] < 0.8 ? 0.99 : 0.88, 0.02);
  }
  assert_int_equal(suite->gates.count, 3);
  for (int i = 0; i < 3; i++) assert_int_equal(suite->gates.items[i].status, STATUS_PASS);
}

static void a_short_slide_did_not_stop(void** state) {
  const Validation* validation = reference(*state, 0.2);
  const SuiteResult* suite = &validation->suites[SUITE_SLIDE];
  assert_int_equal(validation->status, STATUS_FAIL);
  for (int i = 0; i < 4; i++) {
    assert_string_equal(cause_name(suite->cases.items[i].check.cause), "did not stop");
    assert_true(isnan(suite->cases.items[i].figures.slide.stop_distance));
  }
  assert_int_equal(suite->gates.items[0].status, STATUS_DOES_NOT_APPLY);
}

static void its_steps_cannot_be_changed(void** state) {
  Sandbox* box = *state;
  ValidateOptions options = options_for(0, 0);
  options.substeps = 4;
  const Validation* validation;
  assert_false(validate_reference(box->arena, options, &validation, &box->error));
  assert_contains(box->error.message, "leave out substeps");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(the_drops_are_as_stated),
      SANDBOXED(the_larger_friction_stops_each_cube),
      SANDBOXED(a_short_slide_did_not_stop),
      SANDBOXED(its_steps_cannot_be_changed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
