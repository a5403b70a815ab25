// Causes that are proved on a copy, and experiments that do not apply. tests/python has many more,
// and follows their advice in the model's source.
#include <string.h>

#include "core/text.h"
#include "models.h"

#define MESH(name, x, y, z)                            \
  "<asset><mesh name='" name "' scale='" x " " y " " z \
  "' vertex='-1 -1 -1 -1 -1 1 -1 1 -1 -1 1 1 "         \
  "1 -1 -1 1 -1 1 1 1 -1 1 1 1'/></asset>"

static const Validation* validate_all(Sandbox* box, const char* xml) {
  return validate_xml(box, xml, options_for(0, 1.2));
}

// `mended` is the model with the advice typed into it.
static void assert_proved(Sandbox* box, const char* xml, Cause cause, const char* reason,
                          const char* advice, const char* mended) {
  const Validation* validation = validate_all(box, xml);
  const Check failure = validation->suites[SUITE_SETTLE].failures.items[0];
  assert_int_equal(failure.cause, cause);
  assert_contains(failure.detail, reason);
  assert_string_equal(failure.remedy->advice, advice);
  assert_int_equal(validation->proof.remedies.count, 1);
  assert_true(validation->proof.passes);

  const Validation* after = validate_all(box, mended);
  assert_int_equal(after->status, STATUS_PASS);
  assert_int_equal(after->proof.attempts.count, 0);
  assert_near(failure.remedy->drift,
              after->suites[SUITE_SETTLE].cases.items[0].figures.settle.drift, 1e-6);
}

#define ON_RAMP(head) \
  MODEL(head, "<frame euler='0 15 0'>" TABLE CUBE("box", "0 0 .05", "") "</frame>")

static void creep_on_a_ramp_is_not_blamed_on_friction(void** state) {
  assert_proved(*state, ON_RAMP(""), CAUSE_SLIPS,
                "friction 1 is enough, but soft contacts let it creep",
                "set cone=\"elliptic\" impratio=\"100\" on <option>",
                ON_RAMP("<option cone='elliptic' impratio='100'/>"));
}

#define CRATE_ON(floor) \
  MODEL(MESH("m", ".5", ".5", ".5"), floor FREE("crate", "pos='0 0 .5'", "type='mesh' mesh='m'"))

static void a_mesh_on_a_plane_gets_a_box(void** state) {
  assert_proved(*state, CRATE_ON(FLOOR), CAUSE_SLIPS, "a plane gives a mesh too few contacts",
                "set type=\"box\" size=\"3 3 0.1\" pos=\"0 0 -0.1\" on the geom \"floor\"",
                CRATE_ON("<geom type='box' size='3 3 0.1' pos='0 0 -0.1'/>"));
}

#define ROUGH(friction) MODEL("", TABLE CUBE("box", "0 0 .05", "friction='" friction "'"))

static void huge_friction_sinks_and_does_not_float(void** state) {
  assert_proved(*state, ROUGH("1000 1000 1000"), CAUSE_SINKS,
                "friction 1000 makes its contacts give way",
                "set friction=\"1 0.005 0.0001\" on the geom of \"box\"", ROUGH("1 0.005 0.0001"));
}

#define AT(pos) MODEL("", FLOOR CUBE("box", pos, ""))

static void a_body_in_the_air_is_lowered(void** state) {
  assert_proved(*state, AT("0 0 1"), CAUSE_FLOATS, "above its support",
                "set pos=\"0 0 0.049999\" on the body \"box\"", AT("0 0 0.049999"));
}

// A ball in a V whose sides are two slabs: as one mesh, or as two.
#define SIDE(x) " 0 -.1 0 0 .1 0 " x " -.1 .1 " x " .1 .1 0 -.1 -.01 0 .1 -.01 "
#define IN_TROUGH(meshes, geoms)                                            \
  MODEL("<option cone='elliptic' impratio='10'/><asset>" meshes "</asset>", \
        geoms FREE("ball", "pos='0 0 .02828'", "size='.02'"))

static void a_hollow_mesh_is_blamed_for_its_hull(void** state) {
  const Validation* validation =
      validate_all(*state, IN_TROUGH("<mesh name='v' inertia='shell' vertex='" SIDE(".1")
                                         SIDE("-.1") "' face='0 2 3 0 3 1 6 9 8 6 7 9'/>",
                                     "<geom name='trough' type='mesh' mesh='v'/>"));
  const Check failure = validation->suites[SUITE_SETTLE].failures.items[0];
  assert_int_equal(failure.cause, CAUSE_STARTS_OVERLAPPING);
  assert_contains(failure.detail, "\"trough\" is hollow, and collides as its convex hull");
  assert_contains(failure.remedy->advice, "into convex parts");
  assert_false(validation->proof.passes);
  const char* split =
      IN_TROUGH("<mesh name='a' vertex='" SIDE(".1") "'/><mesh name='b' vertex='" SIDE("-.1") "'/>",
                "<geom type='mesh' mesh='a'/><geom type='mesh' mesh='b'/>");
  assert_int_equal(validate_all(*state, split)->status, STATUS_PASS);
}

static void no_cause_is_named_if_no_remedy_works(void** state) {
  // A ball on a slope of 30°.
  const char* xml =
      MODEL("<option gravity='4.9 0 -8.5'/>", FLOOR FREE("ball", "pos='0 0 .1'", "size='.1'"));
  const Validation* validation = validate_xml(*state, xml, options_for(1U << SUITE_SETTLE, 0.5));
  const Check failure = validation->suites[SUITE_SETTLE].failures.items[0];
  assert_null(failure.remedy);
  assert_null(strstr(failure.detail, "friction"));
  assert_int_equal(validation->proof.remedies.count, 0);
  assert_false(validation->proof.passes);
  assert_true(validation->proof.attempts.count >= 5);
  for (int i = 0; i < validation->proof.attempts.count; i++)
    assert_non_null(validation->proof.attempts.items[i].outcome);
}

static void the_trials_are_bounded(void** state) {
  Sandbox* box = *state;
  Text xml = {.arena = box->arena};
  text_add(&xml, "<mujoco><option gravity='4.9 0 -8.5'/><worldbody>" FLOOR);
  for (int i = 0; i < 12; i++)
    text_format(&xml, FREE("ball%d", "pos='0 %d .1'", "size='.1'"), i, i);
  text_add(&xml, "</worldbody></mujoco>");
  const Proof* proof = &validate_xml(box, xml.data, options_for(1U << SUITE_SETTLE, 0.05))->proof;
  assert_true(proof->is_cut_short);
  assert_int_in_range(proof->attempts.count, 90, 96);
}

static bool stop_at_remedies(void* user, const char* step, double fraction) {
  (void)fraction;
  return strcmp(step, "remedies") != 0 || --*(int*)user > 0;
}

// First before the brief trials, and then within the full one.
static void the_trials_can_be_cancelled(void** state) {
  Sandbox* box = *state;
  write_text("model.xml", AT("0 0 1"));
  for (int calls = 1; calls <= 2; calls++) {
    ValidateOptions options = options_for(1U << SUITE_SETTLE, 0.2);
    options.progress = (Progress){stop_at_remedies, &(int){calls}};
    const Validation* validation;
    assert_false(validate_file(box->arena, "model.xml", options, &validation, &box->error));
    assert_int_equal(box->error.kind, ERROR_CANCELLED);
  }
}

static void the_callers_model_is_not_changed(void** state) {
  Sandbox* box = *state;
  const char* xml = MODEL(MESH("m", ".5", ".5", ".5"),
                          "<geom type='plane' size='0 0 1' surfacevel='1 0 0 0 0 0'/>" FREE(
                              "crate", "pos='0 0 .6'", "type='mesh' mesh='m' friction='9'"));
  Loaded loaded;
  assert_succeeds(box, load_text(box->arena, &(ModelText){.xml = xml}, &loaded, &box->error));
  const size_t size = (size_t)loaded.model->nbuffer;
  const char* before = COPY(box->arena, char, loaded.model->buffer, size);
  const Validation* validation;
  assert_succeeds(box, validate_model(box->arena, loaded.model, "", options_for(0, 1.2),
                                      &validation, &box->error));
  assert_true(validation->proof.passes && validation->proof.remedies.count >= 2);
  assert_memory_equal(before, loaded.model->buffer, size);
}

static void a_body_on_a_string_is_not_dropped_or_shoved(void** state) {
  const Validation* validation = validate_all(
      *state, MODEL("<tendon><spatial name='cord' range='0 .2'><site site='hook'/><site "
                    "site='top'/></spatial></tendon>",
                    FLOOR "<site name='hook' pos='0 0 .5'/><body pos='0 0 .28'><freejoint/>"
                          "<geom size='.02'/><site name='top' pos='0 0 .02'/></body>"));
  assert_int_equal(validation->status, STATUS_PASS);
  for (int s = SUITE_DROP; s <= SUITE_SLIDE; s++) {
    assert_int_equal(validation->suites[s].status, STATUS_DOES_NOT_APPLY);
    assert_contains(validation->suites[s].note, "the tendon \"cord\"");
  }
}

static void markers_alone_do_not_pass(void** state) {
  const char* xml = MODEL("", FLOOR CUBE("box", "0 0 .05", "contype='0' conaffinity='0'"));
  assert_int_equal(validate_all(*state, xml)->status, STATUS_DOES_NOT_APPLY);
}

static void a_visual_mesh_that_is_turned_gives_a_warning(void** state) {
  const Validation* validation = validate_all(
      *state, MODEL(MESH("v", ".03", ".03", ".05"),
                    TABLE "<body name='cup' pos='0 0 .03'><freejoint/>"
                          "<geom type='mesh' mesh='v' contype='0' conaffinity='0' group='2'/>"
                          "<geom type='box' size='.03 .05 .03' group='3'/></body>"));
  assert_int_equal(validation->status, STATUS_PASS);
  assert_int_equal(validation->warnings.count, 1);
  assert_contains(validation->warnings.items[0], "cup: its visual mesh is 20 mm off");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(creep_on_a_ramp_is_not_blamed_on_friction),
      SANDBOXED(a_mesh_on_a_plane_gets_a_box),
      SANDBOXED(huge_friction_sinks_and_does_not_float),
      SANDBOXED(a_body_in_the_air_is_lowered),
      SANDBOXED(a_hollow_mesh_is_blamed_for_its_hull),
      SANDBOXED(no_cause_is_named_if_no_remedy_works),
      SANDBOXED(the_trials_are_bounded),
      SANDBOXED(the_trials_can_be_cancelled),
      SANDBOXED(the_callers_model_is_not_changed),
      SANDBOXED(a_body_on_a_string_is_not_dropped_or_shoved),
      SANDBOXED(markers_alone_do_not_pass),
      SANDBOXED(a_visual_mesh_that_is_turned_gives_a_warning),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
