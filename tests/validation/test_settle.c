#include "harness/sandbox.h"
#include "simulator/convert.h"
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

static TestedModel prepare(Sandbox* box, const mjModel* model) {
  TestedModel tested;
  assert_succeeds(box, tested_model_create(box->arena, model, validate_default_options(), &tested,
                                           &box->error));
  return tested;
}

// One second, or up to eight, with the rest of a minute forecast.
static SettlePlan brief_plan(const TestedModel* tested) {
  SettlePlan plan = settle_plan(tested, REST_SECONDS);
  plan.seconds = 1;
  plan.most_seconds = 8;
  plan.stops_at_fault = true;
  return plan;
}

static Settled run_plan(Sandbox* box, const TestedModel* tested, SettlePlan plan) {
  Settled settled;
  assert_succeeds(box, settle_run(box->arena, tested, plan, &settled, &box->error));
  return settled;
}

static Settled settle(Sandbox* box, const mjModel* model) {
  const TestedModel tested = prepare(box, model);
  return run_plan(box, &tested, brief_plan(&tested));
}

static void test_a_stack_rests_and_each_body_knows_on_what(void** state) {
  const char* arm = "<body pos='1 0 1'><joint/><geom size='.1'/></body>";
  Sandbox* box = *state;
  mjModel* model =
      load(box, STIFF, arena_format(box->arena, "%s" CUBE("0 0 .05") CUBE("0 0 .15"), arm));
  Settled settled = settle(box, model);
  assert_near(settled.seconds, 1, 1e-9);
  assert_false(settled.is_cut_short);
  for (int i = 0; i < 2; i++) {
    assert_int_equal(settled.bodies[i].violation, VIOLATION_NONE);
    assert_true(settled.bodies[i].forecast < 1e-4);
    assert_int_equal(settled.bodies[i].carriers.count, 1);
    assert_int_equal(settled.bodies[i].carriers.items[0], 2 * i);
  }
}

static void test_a_run_takes_the_steps_of_mj_step(void** state) {
  Sandbox* box = *state;
  mjModel* model = load(box, "",
                        "<body pos='0 0 .1' euler='20 30 0'><freejoint/><geom type='box' size='.05 "
                        ".04 .03'/></body>");
  for (int integrator = mjINT_EULER; integrator <= mjINT_IMPLICITFAST; integrator++) {
    model->opt.integrator = integrator;
    const TestedModel tested = prepare(box, model);
    const Settled settled = run_plan(box, &tested, settle_plan(&tested, 0.3));
    mjData* data = own_data(box->arena, mj_makeData(model));
    for (int i = 0; i < 150; i++) mj_step(model, data);
    assert_near(distance(settled.after[1].offset, load_vec(data->qpos)), 0, 0);
  }
}

static void test_drift_is_the_fall_and_stops_the_run(void** state) {
  mjModel* model = load(*state, STIFF, CUBE("0 0 1"));
  Settled settled = settle(*state, model);
  double t = settled.seconds, fall = 9.81 * t * (t + model->opt.timestep) / 2;
  assert_true(settled.is_cut_short && t < 0.1);
  assert_int_equal(settled.bodies[0].violation, VIOLATION_DRIFT);
  assert_near(settled.bodies[0].figures.drift, fall, 1e-8);
  assert_near(settled.after[1].offset.z, 1 - fall, 1e-8);
  assert_int_equal(settled.bodies[0].carriers.count, 0);
}

static void test_a_rod_that_topples_is_measured_at_its_tip(void** state) {
  const TestedModel tested = prepare(
      *state, load(*state, STIFF,
                   "<body pos='0 0 .005' euler='20 0 0'><freejoint/>"
                   "<body pos='0 0 .1'><geom type='box' size='.01 .01 .1'/></body></body>"));
  SettleFigures rod = run_plan(*state, &tested, settle_plan(&tested, 1)).bodies[0].figures;
  assert_near(rod.rotation, radians(70), radians(3));
  assert_near(rod.drift, 0.4 * sin(radians(35)), 0.03);
}

static void test_penetration_names_its_geoms(void** state) {
  const Settled settled = settle(*state, load(*state, STIFF, CUBE("0 0 .048")));
  assert_near(settled.bodies[0].figures.penetration, 0.002, 1e-8);
  assert_int_equal(settled.evidence[0].deepest.own_geom, 1);
  assert_int_equal(settled.evidence[0].deepest.geom, 0);
}

static void test_a_cube_slides_past_its_friction_angle(void** state) {
  Sandbox* box = *state;
  mjModel* model = load(box, STIFF "<option cone='elliptic' impratio='10'/>", CUBE("0 0 .05"));
  const TestedModel tested = prepare(box, model);
  SettlePlan plan = brief_plan(&tested);
  plan.tilt = atan(0.5) - 0.05;
  assert_null(settle_under(box->arena, &tested, plan, CONDITION_TILTED)[0].first);
  plan.tilt += 0.1;
  assert_null(settle_under(box->arena, &tested, plan, CONDITION_PLAIN)[0].first);
  assert_ptr_equal(
      settle_under(box->arena, &tested, plan, CONDITION_PLAIN | CONDITION_TILTED)[0].first,
      &kConditions[1]);
  assert_true(model->opt.gravity[0] == 0);
}

static void test_gravity_is_tilted_each_of_four_ways(void** state) {
  Sandbox* box = *state;
  const TestedModel tested = prepare(box, load(box, "", CUBE("0 0 .05")));
  Box range = box_empty();
  for (int c = 0; c < kConditionCount; c++) {
    Run run;
    run_prepare(&run, &tested);
    condition_apply(&kConditions[c], 0.1, &run);
    range = box_include(range, scale(load_vec(run.model.opt.gravity), 1 / 9.81));
  }
  assert_near(distance(range.low, vec3(-sin(0.1), -sin(0.1), -1)), 0, 1e-12);
  assert_near(distance(range.high, vec3(sin(0.1), sin(0.1), -cos(0.1))), 0, 1e-12);
}

static void test_the_forecast_of_creep_agrees_with_a_long_run(void** state) {
  mjModel* model = load(*state, "<default><geom solref='0.004 1' solimp='0.99 0.99'/></default>",
                        CUBE("0 0 .05"));
  store_vec(model->opt.gravity, vec3(9.81 * sin(0.3), 0, -9.81 * cos(0.3)));
  const SettledBody brief = settle(*state, model).bodies[0];
  const TestedModel tested = prepare(*state, model);
  const SettledBody full = run_plan(*state, &tested, settle_plan(&tested, REST_SECONDS)).bodies[0];
  assert_true(brief.violation == VIOLATION_CREEP && full.violation == VIOLATION_DRIFT);
  assert_near(brief.forecast, full.figures.drift, 0.05 * full.figures.drift);
}

// A ball on top of a fixed one, a hair off the middle, hardly moves in its first tenth of a second.
static void test_a_short_run_goes_on_for_a_body_that_starts_to_roll(void** state) {
  Sandbox* box = *state;
  const TestedModel tested =
      prepare(box, load(box, STIFF "<option cone='elliptic'/>",
                        "<geom size='.02' pos='0 0 .02'/>"
                        "<body pos='1e-7 0 .059999'><freejoint/><geom size='.02'/></body>"));
  SettlePlan plan = settle_plan(&tested, MARGIN_SECONDS);
  plan.seconds = 0.1;
  assert_int_equal(run_plan(box, &tested, plan).bodies[0].violation, VIOLATION_DRIFT);
}

static void test_a_slow_transient_gets_a_longer_run(void** state) {
  mjModel* model = load(*state, "<default><geom solref='0.3 1' solimp='0.999 0.999'/></default>",
                        CUBE("0 0 .0497"));
  Settled settled = settle(*state, model);
  assert_true(settled.seconds > 1.5);
  assert_true(settled.bodies[0].forecast < 1e-3);
}

static void test_divergence_is_not_taken_for_rest(void** state) {
  mjModel* model = load(*state, STIFF, CUBE("0 0 .05"));
  model->opt.gravity[2] = 1e12;
  const Settled settled = settle(*state, model);
  assert_true(settled.is_cut_short);
  assert_contains(settled.breakdown.detail, "unstable");
  assert_int_equal(folder_size("."), 0);
}

static void test_an_error_in_mujoco_is_a_breakdown(void** state) {
  TestedModel tested = prepare(*state, load(*state, STIFF, CUBE("0 0 .05")));
  tested.model.narena = 64;
  const Settled settled = run_plan(*state, &tested, brief_plan(&tested));
  assert_true(settled.is_cut_short && settled.breakdown.cause == CAUSE_DIVERGES);
  assert_contains(settled.breakdown.detail, "MuJoCo");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_stack_rests_and_each_body_knows_on_what),
      SANDBOXED(test_drift_is_the_fall_and_stops_the_run),
      SANDBOXED(test_a_rod_that_topples_is_measured_at_its_tip),
      SANDBOXED(test_penetration_names_its_geoms),
      SANDBOXED(test_a_cube_slides_past_its_friction_angle),
      SANDBOXED(test_the_forecast_of_creep_agrees_with_a_long_run),
      SANDBOXED(test_a_short_run_goes_on_for_a_body_that_starts_to_roll),
      SANDBOXED(test_a_slow_transient_gets_a_longer_run),
      SANDBOXED(test_divergence_is_not_taken_for_rest),
      SANDBOXED(test_a_run_takes_the_steps_of_mj_step),
      SANDBOXED(test_gravity_is_tilted_each_of_four_ways),
      SANDBOXED(test_an_error_in_mujoco_is_a_breakdown)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
