#include "harness/sandbox.h"
#include "simulator/simulator.h"
#include "validation/settle.h"

#define STIFF "<default><geom solref='0.004 1' solimp='0.999 0.999' friction='0.5'/></default>"
#define CUBE(position) \
  "<body pos='" position "'><freejoint/><geom type='box' size='.05 .05 .05'/></body>"

// `settings` go before the world, and `bodies` in it, above a floor at z = 0.
static mjModel* load(Sandbox* box, const char* settings, const char* bodies) {
  const char* xml = arena_format(
      box->arena, "<mujoco>%s<worldbody><geom type='plane' size='9 9 1'/>%s</worldbody></mujoco>",
      settings, bodies);
  mjSpec* spec = own_spec(
      box->arena, mj_parseXMLString(xml, NULL, box->error.message, sizeof box->error.message));
  assert_succeeds(box, spec);
  mjModel* model = own_model(box->arena, mj_compile(spec, NULL));
  assert_non_null(model);
  return model;
}

static Settled settle(Sandbox* box, const mjModel* model, SettleOptions options) {
  Settled settled;
  assert_succeeds(box, settle_run(box->arena, model, options, &settled, &box->error));
  return settled;
}

static void test_a_stack_rests_and_each_body_knows_on_what(void** state) {
  const char* arm = "<body pos='1 0 1'><joint/><geom size='.1'/></body>";
  Sandbox* box = *state;
  mjModel* model =
      load(box, STIFF, arena_format(box->arena, "%s" CUBE("0 0 .05") CUBE("0 0 .15"), arm));
  Settled settled = settle(box, model, settle_default_options());
  assert_int_equal(settled.body_count, 2);
  assert_near(settled.seconds, 1, 1e-9);
  assert_false(settled.fell || settled.warning);
  for (int i = 0; i < 2; i++) {
    assert_int_equal(settled.bodies[i].body, 2 + i);
    assert_true(settled.bodies[i].forecast < 1e-4);
    assert_int_equal(settled.bodies[i].carrier_count, 1);
    assert_int_equal(settled.bodies[i].carriers[0], 2 * i);
  }
}

static void test_drift_is_the_fall_and_stops_the_run(void** state) {
  mjModel* model = load(*state, STIFF, CUBE("0 0 1"));
  Settled settled = settle(*state, model, settle_default_options());
  double t = settled.seconds, fall = 9.81 * t * (t + model->opt.timestep) / 2;
  assert_true(settled.fell && t < 0.1);
  assert_near(settled.bodies[0].drift, fall, 1e-8);
  assert_near(settled.bodies[0].pose.offset.z, 1 - fall, 1e-8);
  assert_int_equal(settled.bodies[0].carrier_count, 0);
}

static void test_a_rod_that_topples_is_measured_at_its_tip(void** state) {
  mjModel* model = load(*state, STIFF,
                        "<body pos='0 0 .005' euler='20 0 0'><freejoint/>"
                        "<body pos='0 0 .1'><geom type='box' size='.01 .01 .1'/></body></body>");
  SettleOptions options = settle_default_options();
  options.fall = INFINITY;
  SettledBody rod = settle(*state, model, options).bodies[0];
  assert_near(rod.rotation, radians(70), radians(3));
  assert_near(rod.drift, 0.4 * sin(radians(35)), 0.03);
}

static void test_penetration_names_its_geoms(void** state) {
  SettledBody cube =
      settle(*state, load(*state, STIFF, CUBE("0 0 .048")), settle_default_options()).bodies[0];
  assert_near(cube.penetration, 0.002, 1e-8);
  assert_int_equal(cube.deepest_geoms[0], 1);
  assert_int_equal(cube.deepest_geoms[1], 0);
}

static void test_a_cube_slides_past_its_friction_angle(void** state) {
  mjModel* model = load(*state, STIFF "<option cone='elliptic' impratio='10'/>", CUBE("0 0 .05"));
  SettleOptions options = settle_default_options();
  options.tilt = vec3(0, atan(0.5) - 0.05, 0);
  assert_true(settle(*state, model, options).bodies[0].forecast < 1e-3);
  options.tilt.y += 0.1;
  assert_true(settle(*state, model, options).fell);
  assert_true(model->opt.gravity[0] == 0);
}

static void test_the_forecast_of_creep_agrees_with_a_long_run(void** state) {
  mjModel* model = load(*state, "<default><geom solref='0.004 1' solimp='0.99 0.99'/></default>",
                        CUBE("0 0 .05"));
  SettleOptions options = settle_default_options();
  options.tilt = vec3(0, 0.3, 0);
  SettledBody brief = settle(*state, model, options).bodies[0];
  options.seconds = options.horizon;
  options.fall = INFINITY;
  double drift = settle(*state, model, options).bodies[0].drift;
  assert_true(brief.drift < 1e-3 && drift > 1e-3);
  assert_near(brief.forecast, drift, 0.05 * drift);
}

static void test_a_slow_transient_gets_a_longer_run(void** state) {
  mjModel* model = load(*state, "<default><geom solref='0.3 1' solimp='0.999 0.999'/></default>",
                        CUBE("0 0 .0497"));
  Settled settled = settle(*state, model, settle_default_options());
  assert_true(settled.seconds > 1.5);
  assert_true(settled.bodies[0].forecast < 1e-3);
}

static void test_divergence_is_not_taken_for_rest(void** state) {
  mjModel* model = load(*state, STIFF, CUBE("0 0 .05"));
  model->opt.gravity[2] = 1e12;
  assert_contains(settle(*state, model, settle_default_options()).warning, "unstable");
  assert_int_equal(folder_size("."), 0);
}

static void test_an_error_in_mujoco_is_returned(void** state) {
  Sandbox* box = *state;
  mjModel* model = load(box, STIFF, CUBE("0 0 .05"));
  model->narena = 64;
  Settled settled;
  assert_false(settle_run(box->arena, model, settle_default_options(), &settled, &box->error));
  assert_int_equal(box->error.kind, ERROR_INTERNAL);
  assert_contains(box->error.message, "MuJoCo");
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOXED(test_a_stack_rests_and_each_body_knows_on_what),
                                     SANDBOXED(test_drift_is_the_fall_and_stops_the_run),
                                     SANDBOXED(test_a_rod_that_topples_is_measured_at_its_tip),
                                     SANDBOXED(test_penetration_names_its_geoms),
                                     SANDBOXED(test_a_cube_slides_past_its_friction_angle),
                                     SANDBOXED(test_the_forecast_of_creep_agrees_with_a_long_run),
                                     SANDBOXED(test_a_slow_transient_gets_a_longer_run),
                                     SANDBOXED(test_divergence_is_not_taken_for_rest),
                                     SANDBOXED(test_an_error_in_mujoco_is_returned)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
