#include <string.h>

#include "models.h"

#define LONE_CUBE MODEL("", TABLE CUBE("box", "0 0 0.05", ""))

static void primitives_includes_and_a_robot_pass(void** state) {
  write_text("arm.xml",
             "<mujoco><worldbody><body name='arm' pos='0 0 0.2'><joint name='j' axis='0 1 0' "
             "damping='1'/><geom type='capsule' size='0.02' fromto='0 0 0 0.1 0 0'/></body>"
             "</worldbody><actuator><position joint='j' kp='50'/></actuator></mujoco>");
  // The cube is in the middle of the table, where the others are dropped.
  const char* xml = MODEL(
      "<include file='arm.xml'/><asset><mesh name='m' vertex='0 0 0 .1 0 0 0 .1 0 0 0 "
      ".1'/></asset>",
      "<geom type='plane' size='0 0 1' pos='0 0 -1'/>" TABLE CUBE("box", "0 0 0.05", "")
          FREE("ball", "pos='0.2 0 0.03'", "size='0.03'")
              FREE("can", "pos='0 0.2 0.02'", "type='cylinder' size='0.04 0.02'") FREE(
                  "pill", "pos='-0.2 0 0.02' euler='90 0 0'", "type='capsule' size='0.02 0.03'")
                  FREE("egg", "pos='0.2 0.2 0.02'", "type='ellipsoid' size='0.04 0.03 0.02'")
                      FREE("wedge", "pos='0 -0.25 0'", "type='mesh' mesh='m'"));
  const Validation* validation = validate_xml(*state, xml, options_for(0, 1));
  for (int s = 0; s < SUITE_COUNT; s++) {
    const SuiteResult* suite = &validation->suites[s];
    if (suite->failures.count > 0)
      fail_msg("%s %s: %s", suite_name(s), suite->failures.items[0].name,
               suite->failures.items[0].detail);
    assert_int_equal(suite->status, STATUS_PASS);
  }
  assert_int_equal(validation->status, STATUS_PASS);
  for (int i = 0; i < 6; i++) {
    const Case* drop = &validation->suites[SUITE_DROP].cases.items[i];
    assert_near(drop->figures.drop.first_contact, sqrt(2 * 0.05 / 9.81), 0.015);
    assert_true(drop->samples[drop->sample_count - 1].height > 0);  // on the table, not the floor
  }
  // The ball rolls on at 5/7 of its speed, far beyond the edge of the table.
  const Case* ball = &validation->suites[SUITE_SLIDE].cases.items[1];
  assert_contains(ball->check.detail, "did not stop");
  assert_true(isnan(ball->figures.slide.stop_distance));
  assert_near(ball->figures.slide.final_speed, 5.0 / 7, 0.03);
  assert_true(ball->samples[ball->sample_count - 1].position > 0.6);
}

static void explicit_pairs_collide_and_are_isolated(void** state) {
  const char* xml = MODEL(
      "<default><geom contype='0' conaffinity='0'/></default><contact><pair geom1='table' "
      "geom2='a'/><pair geom1='table' geom2='b'/><pair geom1='a' geom2='b'/></contact>",
      TABLE CUBE("a", "0 0 0.05", "name='a'") CUBE("b", "0.2 0 0.05", "name='b'"));
  const Validation* validation = validate_xml(*state, xml, options_for(1U << SUITE_DROP, 1));
  assert_int_equal(validation->status, STATUS_PASS);
  assert_near(validation->suites[SUITE_DROP].cases.items[1].figures.drop.first_contact, 0.1, 0.015);
}

static void a_free_fall_is_measured_exactly(void** state) {
  const char* xml = MODEL("<option integrator='RK4'/>", CUBE("box", "0 0 0", "mass='2'"));
  const SettleFigures* figures = &validate_xml(*state, xml, options_for(1U << SUITE_SETTLE, 0.5))
                                      ->suites[SUITE_SETTLE]
                                      .cases.items[0]
                                      .figures.settle;
  assert_near(figures->drift, 9.81 * 0.25 / 2, 1e-6);
  assert_near(figures->kinetic_energy, 2 * 9.81 * figures->drift, 1e-5);
  assert_near(figures->before.residual, 1, 1e-9);
}

static void a_body_at_rest_is_in_balance(void** state) {
  const Validation* validation =
      validate_xml(*state, LONE_CUBE, options_for(1U << SUITE_SETTLE, 1));
  const SettleFigures* figures = &validation->suites[SUITE_SETTLE].cases.items[0].figures.settle;
  assert_near(figures->after.residual, 0, 1e-6);
  assert_near(figures->moved, figures->after.penetration, 1e-6);
  assert_true(figures->tilt >= radians(5));
}

static void what_does_not_apply_does_not_pass(void** state) {
  const char* const lifeless[] = {MODEL("", FLOOR),
                                  MODEL("<option gravity='0 0 0'/>", CUBE("box", "0 0 0", ""))};
  for (int i = 0; i < 2; i++)
    assert_int_equal(validate_xml(*state, lifeless[i], options_for(0, 1))->status,
                     STATUS_DOES_NOT_APPLY);

  const char* on_rails =
      MODEL("",
            "<geom type='capsule' size='0.01' fromto='0.03 -1 0 0.03 1 0'/><geom type='capsule' "
            "size='0.01' fromto='-0.03 -1 0 -0.03 1 0'/>" CUBE("box", "0 0 0.06", ""));
  const Validation* validation = validate_xml(*state, on_rails, options_for(0, 1));
  assert_int_equal(validation->status, STATUS_PASS);
  assert_int_equal(validation->suites[SUITE_DROP].status, STATUS_DOES_NOT_APPLY);
  assert_contains(validation->suites[SUITE_SLIDE].note, "flat top");
  unsigned named = 1U << SUITE_SETTLE | 1U << SUITE_DROP;
  assert_int_equal(validate_xml(*state, on_rails, options_for(named, 1))->status,
                   STATUS_DOES_NOT_APPLY);
}

static void the_step_is_dt_over_substeps(void** state) {
  ValidateOptions options = options_for(1U << SUITE_DROP, 1);
  const struct {
    double dt;
    int substeps;
    double step, samples;
  } clocks[] = {{0, 0, 0.002, 100}, {0.02, 4, 0.005, 50}, {0.02, 0, 0.002, 50}, {0, 2, 0.005, 100}};
  for (int i = 0; i < 4; i++) {
    options.dt = clocks[i].dt;
    options.substeps = clocks[i].substeps;
    const DropFigures* figures =
        &validate_xml(*state, LONE_CUBE, options)->suites[SUITE_DROP].cases.items[0].figures.drop;
    assert_near(figures->timestep, clocks[i].step, 1e-12);
    assert_near(figures->samples, clocks[i].samples, 0);
    assert_near(figures->updates * figures->timestep, 1, 1e-9);
  }
}

static void the_sweep_finds_a_step_that_rests(void** state) {
  // The cube falls for one step before MuJoCo finds the contact: 2.5 mm in 16 ms, 0.6 mm in 8.
  const char* xml = MODEL("<option timestep='0.064'/>", TABLE CUBE("box", "0 0 0.05", ""));
  const Validation* validation = validate_xml(*state, xml, options_for(1U << SUITE_STEP, 0));
  assert_int_equal(validation->status, STATUS_FAIL);
  assert_int_equal(validation->largest_steps.count, 3);
  assert_near(validation->largest_steps.items[0].figures.step.timestep, 0.008, 1e-9);
  assert_contains(validation->warnings.items[0], "time constant is under twice the step");
}

static void a_thin_hull_is_flagged_unless_it_is_backed(void** state) {
  const char* xml = MODEL(
      "", TABLE FREE("card", "pos='0.2 0 0.0005'", "type='box' size='0.04 0.03 0.0005'")
      "<body name='footed' pos='0 0 0.0502'><freejoint/><geom type='box' size='0.05 0.05 0.05'/>"
      "<geom type='box' size='0.04 0.04 0.0005' pos='0 0 -0.0497'/></body>");
  const Validation* validation = validate_xml(*state, xml, options_for(1U << SUITE_STEP, 0.2));
  assert_int_equal(validation->warnings.count, 1);
  assert_contains(validation->warnings.items[0], "card: ");
  assert_near(validation->travels.items[0].figures.travel.thickness, 1e-3, 1e-9);
  assert_near(validation->travels.items[1].figures.travel.thickness, 0.1, 1e-9);
}

static void assert_refused(Sandbox* box, const char* path, ValidateOptions options,
                           const char* message) {
  const Validation* validation;
  assert_false(validate_file(box->arena, path, options, &validation, &box->error));
  assert_int_equal(box->error.kind, ERROR_INPUT);
  assert_contains(box->error.message, message);
}

static void bad_input_is_refused(void** state) {
  Sandbox* box = *state;
  ValidateOptions usual = options_for(0, 0), options = usual;
  write_text("model.xml", LONE_CUBE);
  write_text("typo.xml", MODEL("", "<gem/>"));
  write_text("junk.mjb", "junk");
  assert_refused(box, "absent.xml", usual, "absent.xml: cannot read");
  assert_refused(box, ".", usual, "is not a file");
  assert_refused(box, "typo.xml", usual, "gem");
  assert_refused(box, "junk.mjb", usual, "junk.mjb: MuJoCo cannot load it");
  options.keyframe = "home";
  assert_refused(box, "model.xml", options, "no keyframe is named \"home\"");
  options = usual;
  options.dt = 1e-6;
  assert_refused(box, "model.xml", options, "raise dt or lower seconds");

  unsigned suites;
  assert_true(suites_parse("step, drop", &suites, &box->error));
  assert_int_equal(suites, 1U << SUITE_STEP | 1U << SUITE_DROP);
  assert_false(suites_parse("drop,sett", &suites, &box->error));
  assert_contains(box->error.message, "\"sett\" is not a suite");
}

static bool stop_at(void* wanted, const char* step, double fraction) {
  (void)fraction;
  return strcmp(wanted, step) != 0;
}

static void each_suite_can_be_cancelled(void** state) {
  Sandbox* box = *state;
  write_text("model.xml", LONE_CUBE);
  for (int s = 0; s < SUITE_COUNT; s++) {
    ValidateOptions options = options_for(1U << s, 1);
    options.progress = (Progress){stop_at, (void*)suite_name(s)};
    const Validation* validation;
    assert_false(validate_file(box->arena, "model.xml", options, &validation, &box->error));
    assert_int_equal(box->error.kind, ERROR_CANCELLED);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(primitives_includes_and_a_robot_pass),
      SANDBOXED(explicit_pairs_collide_and_are_isolated),
      SANDBOXED(a_free_fall_is_measured_exactly),
      SANDBOXED(a_body_at_rest_is_in_balance),
      SANDBOXED(what_does_not_apply_does_not_pass),
      SANDBOXED(the_step_is_dt_over_substeps),
      SANDBOXED(the_sweep_finds_a_step_that_rests),
      SANDBOXED(a_thin_hull_is_flagged_unless_it_is_backed),
      SANDBOXED(bad_input_is_refused),
      SANDBOXED(each_suite_can_be_cancelled),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
