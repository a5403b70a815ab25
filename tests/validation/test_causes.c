// One broken model for each cause of failure.
#include "models.h"

// A sound bystander stands first in each scene, so that the blame must find the right body.
#define SCENE(head, world) \
  MODEL(head, FLOOR CUBE("bystander", "1 1 0.05", "solref='0.004 1'") "" world "")

static Check assert_cause(Sandbox* box, Suite suite, const char* xml, const char* body,
                          const char* cause) {
  const Validation* validation = validate_xml(box, xml, options_for(1U << suite, 1));
  assert_int_equal(validation->status, STATUS_FAIL);
  Check first = validation->suites[suite].failures.items[0];
  assert_string_equal(cause_name(first.cause), cause);
  assert_string_equal(first.name, body);
  assert_true(first.time >= 0 && first.time <= 1);
  return first;
}

static void starts_overlapping(void** state) {
  Check failure = assert_cause(*state, SUITE_SETTLE, SCENE("", CUBE("box", "0 0 0.04", "")), "box",
                               "starts overlapping");
  assert_near(failure.time, 0, 0);
  assert_contains(failure.detail, "10 mm deep in \"floor\"");
}

static void floats(void** state) {
  Check failure =
      assert_cause(*state, SUITE_SETTLE, SCENE("", CUBE("box", "0 0 0.07", "")), "box", "floats");
  assert_near(failure.time, 0.02, 1e-9);  // 1 mm of free fall takes 14 ms
  assert_cause(*state, SUITE_SETTLE, SCENE("", CUBE("box", "0 0 0.052", "")), "box", "floats");
}

#define RAMP(friction, load)                                                                  \
  SCENE("",                                                                                   \
        "<frame pos='0 0 0.5' euler='0 20 0'><geom name='ramp' type='box' size='1 0.3 0.02' " \
        "friction='" friction "'/>" CUBE("box", "0 0 0.07", "friction='" friction "'") load   \
        "</frame>")

static void slips(void** state) {
  Check failure = assert_cause(*state, SUITE_SETTLE, RAMP("0.2", ""), "box", "slips");
  assert_contains(failure.detail, "friction 0.2 does not hold it");
  assert_contains(failure.detail, "slides on \"ramp\"");
}

static void coarse_samples_keep_the_causes_apart(void** state) {
  ValidateOptions options = options_for(1U << SUITE_SETTLE, 1);
  options.dt = 0.1;
  const char* xml = RAMP("0.2", "</frame><frame>" CUBE("high", "0 1 0.053", ""));
  const Case* bodies = validate_xml(*state, xml, options)->suites[SUITE_SETTLE].cases.items;
  assert_int_equal(bodies[1].check.cause, CAUSE_SLIPS);
  assert_int_equal(bodies[2].check.cause, CAUSE_FLOATS);
}

static void a_rider_is_not_blamed(void** state) {
  const char* xml = RAMP("0.33", FREE("rider", "pos='0 0 0.13'", "type='box' size='.03 .03 .01'"));
  const Validation* validation = validate_xml(*state, xml, options_for(1U << SUITE_SETTLE, 1));
  const Case* bodies = validation->suites[SUITE_SETTLE].cases.items;
  assert_int_equal(bodies[0].check.status, STATUS_PASS);
  assert_int_equal(bodies[1].check.cause, CAUSE_SLIPS);
  assert_int_equal(bodies[2].check.cause, CAUSE_PUSHED);
  assert_contains(bodies[2].check.detail, "\"box\" moves");
}

static void tips(void** state) {
  // A post on its edge, and a plank with its middle beyond the end of a ledge.
  assert_cause(*state, SUITE_SETTLE,
               SCENE("",
                     "<body name='post' euler='0 20 0'><freejoint/>"
                     "<geom type='box' size='0.02 0.05 0.1' pos='-0.02 0 0.1'/></body>"),
               "post", "tips");
  assert_cause(*state, SUITE_SETTLE,
               SCENE("", "<geom type='box' size='0.1 0.1 0.1' pos='0 0 0.1'/>" FREE(
                             "plank", "pos='0.13 0 0.21'", "type='box' size='0.1 0.03 0.01'")),
               "plank", "tips");
}

static void jitters(void** state) {
  // A stiff contact with no damping: it hops in place, by less than the drift limit.
  Check failure = assert_cause(
      *state, SUITE_SETTLE,
      SCENE("", FREE("ball", "pos='0 0 0.0504'", "size='0.05' priority='1' solref='-200000 0'")),
      "ball", "jitters");
  assert_contains(failure.detail, "shakes");
}

static void diverges(void** state) {
  Check failure = assert_cause(
      *state, SUITE_SETTLE,
      SCENE("", FREE("ball", "pos='0 0 0.0499'", "size='0.05' priority='1' solref='-1e16 0'")),
      "ball", "diverges");
  assert_contains(failure.detail, "MuJoCo warns");
  assert_cause(
      *state, SUITE_SETTLE,
      SCENE("", FREE("ball", "pos='0 0 0.0499'", "size='0.05' priority='1' solref='-1e8 0'")),
      "ball", "diverges");
}

static void a_diverging_robot_is_named(void** state) {
  const char* xml = SCENE("",
                          "<body name='link' pos='0 0 1'><joint stiffness='1e7' springref='9'/>"
                          "<geom size='0.02'/></body>");
  assert_cause(*state, SUITE_SETTLE, xml, "link", "diverges");
  const SuiteResult* suite =
      &validate_xml(*state, xml, options_for(1U << SUITE_SETTLE, 1))->suites[SUITE_SETTLE];
  // MuJoCo's reset hides the drift, so neither the body nor a later gate may pass.
  assert_int_equal(suite->cases.items[0].check.status, STATUS_DOES_NOT_APPLY);
  assert_int_equal(suite->gates.items[0].status, STATUS_FAIL);
  for (int i = 1; i < suite->gates.count; i++)
    assert_int_equal(suite->gates.items[i].status, STATUS_DOES_NOT_APPLY);
}

static void sinks(void** state) {
  assert_cause(*state, SUITE_SETTLE,
               SCENE("", CUBE("box", "0 0 0.0499", "priority='1' solref='0.2 1'")), "box", "sinks");
}

static void is_pushed_by_a_robot(void** state) {
  Check failure = assert_cause(
      *state, SUITE_SETTLE,
      SCENE(
          "",
          CUBE(
              "box", "0 0 0.05",
              "") "<body name='finger' pos='-0.08 0 0.03'>"
                  "<joint type='slide' axis='1 0 0' stiffness='300' springref='0.2' damping='600'/>"
                  "<geom size='0.02'/></body>"),
      "box", "is pushed");
  assert_contains(failure.detail, "\"finger\"");
}

static void a_body_that_is_struck_is_not_blamed(void** state) {
  const char* xml = MODEL("", FLOOR CUBE("anvil", "0 0 0.05", "mass='50'")
                                  FREE("ball", "pos='0 0 0.2'", "size='0.02'"));
  Checks failures =
      validate_xml(*state, xml, options_for(1U << SUITE_SETTLE, 1))->suites[SUITE_SETTLE].failures;
  assert_int_equal(failures.items[0].cause, CAUSE_FLOATS);
  assert_string_equal(failures.items[1].name, "anvil");
  assert_int_equal(failures.items[1].cause, CAUSE_PUSHED);
}

static void starts_moving(void** state) {
  ValidateOptions options = options_for(1U << SUITE_SETTLE, 1);
  const char* xml = MODEL("<keyframe><key name='go' qvel='1 0 0 0 0 0'/></keyframe>",
                          FLOOR CUBE("box", "0 0 0.05", ""));
  assert_int_equal(validate_xml(*state, xml, options)->status, STATUS_PASS);
  options.keyframe = "go";
  assert_int_equal(validate_xml(*state, xml, options)->suites[SUITE_SETTLE].failures.items[0].cause,
                   CAUSE_STARTS_MOVING);
}

static void is_unsteady(void** state) {
  // Its corner is 3.4° from under its centre.
  const char* xml = MODEL(
      "", FLOOR FREE("post", "pos='0 0 0.1'", "type='box' size='.006 .006 .1' solref='.004 1'"));
  ValidateOptions options = options_for(1U << SUITE_SETTLE, 1);
  const Validation* validation = validate_xml(*state, xml, options);
  assert_int_equal(validation->status, STATUS_PASS);
  double tilt = validation->suites[SUITE_SETTLE].cases.items[0].figures.settle.tilt;
  assert_true(tilt >= radians(1) && tilt <= radians(2));
  options.tilt_limit = radians(4);
  assert_int_equal(validate_xml(*state, xml, options)->suites[SUITE_SETTLE].failures.items[0].cause,
                   CAUSE_UNSTEADY);
}

static void creep_is_told_from_a_slide(void** state) {
#define SLOPE(friction)                                                                            \
  MODEL(                                                                                           \
      "<option cone='elliptic' impratio='10' gravity='3 0 -9'/><default><geom friction='" friction \
      "'/></default>",                                                                             \
      FLOOR CUBE("box", "0 0 0.05", ""))
  const Validation* slow = validate_xml(*state, SLOPE("1"), options_for(1U << SUITE_SETTLE, 20));
  assert_int_equal(slow->status, STATUS_FAIL);
  assert_contains(slow->warnings.items[0], "only creeps");
  const Validation* fast = validate_xml(*state, SLOPE("0.2"), options_for(1U << SUITE_SETTLE, 2));
  assert_int_equal(fast->status, STATUS_FAIL);
  assert_int_equal(fast->warnings.count, 0);
}

static void tunnels(void** state) {
  const char* sheet =
      MODEL("<option timestep='0.01'/>", "<geom name='sheet' type='box' size='1 1 0.001'/>" FREE(
                                             "bead", "pos='0 0 0.003'", "size='0.002'"));
  assert_contains(assert_cause(*state, SUITE_DROP, sheet, "bead", "tunnels").detail, "\"sheet\"");
  const char* ghost = SCENE("", CUBE("box", "0 0 0.05", "contype='2' conaffinity='2'"));
  assert_contains(assert_cause(*state, SUITE_DROP, ghost, "box", "tunnels").detail, "contype");
  assert_cause(*state, SUITE_SLIDE, ghost, "box", "tunnels");
}

static void gains_energy(void** state) {
  assert_cause(
      *state, SUITE_DROP,
      SCENE("", FREE("ball", "pos='0 0 0.05'", "size='0.05' priority='1' solref='-1e7 0'")), "ball",
      "gains energy");
}

static void did_not_stop(void** state) {
  assert_cause(*state, SUITE_SLIDE, SCENE("", CUBE("box", "0 0 0.05", "priority='1' condim='1'")),
               "box", "did not stop");
}

// A plank 200 mm long, whose ends lie on two fixed blocks that stand at ±`x`.
#define BRIDGE(x)                                            \
  MODEL("<default><geom solref='.004 1'/></default>",        \
        FLOOR "<geom type='box' size='.05 .05 .05' pos='" x  \
              " 0 .05'/>"                                    \
              "<geom type='box' size='.05 .05 .05' pos='-" x \
              " 0 .05'/>" FREE("plank", "pos='0 0 .105'", "type='box' size='.1 .02 .005'"))

static void test_a_collapse_after_a_nudge_is_measured_and_fails_nothing(void** state) {
  const ValidateOptions options = options_for(1U << SUITE_SETTLE, 0.3);
  for (int is_narrow = 0; is_narrow < 2; is_narrow++) {
    const Validation* validation =
        validate_xml(*state, is_narrow ? BRIDGE(".1496") : BRIDGE(".145"), options);
    const SuiteResult* suite = &validation->suites[SUITE_SETTLE];
    const Check* gate = &suite->gates.items[suite->gates.count - 2];
    const double share = suite->cases.items[0].figures.settle.collapse_share;
    assert_int_equal(validation->status, STATUS_PASS);
    assert_string_equal(gate->name, "nudge");
    assert_int_equal(gate->status, is_narrow ? STATUS_FLAGGED : STATUS_PASS);
    assert_int_equal(validation->warnings.count, is_narrow);
    assert_true(is_narrow ? share >= 0.25 : share == 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_collapse_after_a_nudge_is_measured_and_fails_nothing),
      SANDBOXED(starts_overlapping),
      SANDBOXED(floats),
      SANDBOXED(slips),
      SANDBOXED(coarse_samples_keep_the_causes_apart),
      SANDBOXED(a_rider_is_not_blamed),
      SANDBOXED(tips),
      SANDBOXED(jitters),
      SANDBOXED(diverges),
      SANDBOXED(a_diverging_robot_is_named),
      SANDBOXED(sinks),
      SANDBOXED(is_pushed_by_a_robot),
      SANDBOXED(a_body_that_is_struck_is_not_blamed),
      SANDBOXED(starts_moving),
      SANDBOXED(is_unsteady),
      SANDBOXED(creep_is_told_from_a_slide),
      SANDBOXED(tunnels),
      SANDBOXED(gains_energy),
      SANDBOXED(did_not_stop),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
