#include "attach/attach.h"
#include "harness/sandbox.h"
#include "sensor/sensor.h"
#include "simulator/convert.h"
#include "simulator/simulator.h"

enum { XML_SIZE = 1 << 16 };

static const char kRobot[] =
    "<mujoco>%s<option timestep='0.004'/><worldbody>"
    "<body name='arm' pos='0 0 2'><joint name='elbow'/><geom size='.1'/></body>"
    "<body name='target' mocap='true'/></worldbody>"
    "<actuator><position joint='elbow'/></actuator><keyframe>"
    "<key name='home' qpos='0.5' qvel='2' ctrl='0.5' mpos='1 2 3' mquat='0 1 0 0'/>"
    "<key name='late' time='3'/></keyframe></mujoco>";

static const char kStack[] =
    "<mujoco><option cone='elliptic' timestep='0.001'/><size memory='20M'/>"
    "<visual><global offwidth='1280' offheight='100'/></visual>"
    "<extension><plugin plugin='atrest.rest'/></extension>"
    "<default><default class='block'><geom type='box' size='.05 .05 .05'/></default></default>"
    "<worldbody><geom name='support' type='box' size='.3 .3 .05' pos='0 0 -.05'/>"
    "<body name='low' pos='0 0 .05'><freejoint/><geom class='block'/></body>"
    "<body name='high' pos='.01 0 .15' euler='0 0 30'><freejoint/><geom class='block'/></body>"
    "</worldbody><sensor><plugin name='rest' plugin='atrest.rest' objtype='body' objname='high'/>"
    "</sensor></mujoco>";

static mjSpec* parse(Sandbox* box, const char* xml) {
  mjSpec* spec = own_spec(box->arena, mj_parseXMLString(xml, NULL, box->error.message, 1000));
  assert_succeeds(box, spec != NULL);
  return spec;
}

static mjSpec* robot(Sandbox* box, const char* settings) {
  return parse(box, arena_format(box->arena, kRobot, settings));
}

static mjModel* compile(Sandbox* box, mjSpec* spec) {
  mjModel* model = own_model(box->arena, mj_compile(spec, NULL));
  if (!model) fail_msg("%s", mjs_getError(spec));
  return model;
}

static const char* as_xml(Sandbox* box, mjSpec* spec) {
  char* xml = NEW(box->arena, char, XML_SIZE);
  compile(box, spec);
  assert_succeeds(box, mj_saveXMLString(spec, xml, XML_SIZE, box->error.message, 1000) == 0);
  return xml;
}

static Affine turned_at(double x) {
  return (Affine){rotation_from_vector(vec3(0, 0, x)), {x, 0, 0}};
}

// The scene and the scratch memory are gone before the host is used.
static void attach(Sandbox* box, mjSpec* host, const char* xml, const char* prefix, Affine pose) {
  Arena* scratch = arena_child(box->arena);
  mjSpec* scene = own_spec(scratch, mj_parseXMLString(xml, NULL, NULL, 0));
  assert_succeeds(box, attach_scene(scratch, host, scene, prefix, pose, &box->error));
  arena_release(scratch);
}

// The robot's one joint is at the keyframe's angle, and every other body is where it starts.
static mjData* assert_home_keeps_the_scene(Sandbox* box, const mjModel* model, const char* key) {
  mjData* start = own_data(box->arena, mj_makeData(model));
  mjData* data = own_data(box->arena, mj_makeData(model));
  mj_resetDataKeyframe(model, data, mj_name2id(model, mjOBJ_KEY, key));
  assert_true(data->qpos[0] == 0.5 && data->qvel[0] == 2 && data->mocap_pos[2] == 3);
  mj_kinematics(model, start);
  mj_kinematics(model, data);
  for (int i = 3 * 3; i < 3 * model->nbody; i++) assert_near(data->xpos[i], start->xpos[i], 1e-5);
  for (int i = 3 * 9; i < 9 * model->nbody; i++) assert_near(data->xmat[i], start->xmat[i], 1e-5);
  return data;
}

static void test_two_scenes_rest_in_one_host(void** state) {
  Sandbox* box = *state;
  mjSpec* host = robot(box, "");
  attach(box, host, kStack, "left/", turned_at(-1));
  attach(box, host, kStack, "right/", turned_at(2));
  const mjModel* model = compile(box, host);
  assert_int_equal(mjs_numWarnings(host), 0);
  assert_int_equal(model->nq, 1 + 4 * 7);
  assert_near(ROW(model->body_pos, mj_name2id(model, mjOBJ_BODY, "right/high"), 3)[0],
              2 + 0.01 * cos(2), 1e-12);

  mjData* data = assert_home_keeps_the_scene(box, model, "home");
  while (data->time < 1) mj_step(model, data);
  assert_int_equal(model->nsensor, 2);
  for (int s = 0; s < 2; s++) {
    const mjtNum* out = data->sensordata + model->sensor_adr[s];
    assert_true(out[0] < 1e-3 && out[model->sensor_dim[s] - 1] == 1);
  }
  assert_home_keeps_the_scene(box, compile(box, parse(box, as_xml(box, host))), "home");
}

static void test_any_joint_and_frame_is_placed(void** state) {
  Sandbox* box = *state;
  const char* scene =
      "<mujoco><compiler eulerseq='zyx'/><default><geom size='.1'/></default><worldbody>"
      "<frame pos='1 0 0' euler='10 20 30'><frame pos='0 1 0' zaxis='1 1 0'>"
      "<body pos='0 0 1' quat='1 2 3 4'><freejoint/><geom/>"
      "<body pos='1 0 0'><joint ref='40'/><joint type='slide' ref='2'/><geom/></body></body>"
      "</frame><body mocap='true' pos='4 5 6' euler='0 50 0'/></frame>"
      "<body pos='0 3 0'><joint type='ball'/><geom/></body></worldbody></mujoco>";
  mjSpec* host = robot(box, "<compiler angle='radian' alignfree='true'/>");
  attach(box, host, scene, "obs/", turned_at(1));
  assert_home_keeps_the_scene(box, compile(box, host), "home");
}

static void test_a_host_made_by_attaching(void** state) {
  Sandbox* box = *state;
  for (int compiled = 0; compiled < 2; compiled++) {
    mjSpec* host = parse(box, "<mujoco><option timestep='0.004'/></mujoco>");
    mjsFrame* frame = mjs_addFrame(mjs_findBody(host, "world"), NULL);
    assert_non_null(mjs_attach(frame->element, robot(box, "")->element, "robot/", ""));
    if (compiled) compile(box, host);
    attach(box, host, kStack, "obs/", turned_at(1));
    assert_home_keeps_the_scene(box, compile(box, host), "robot/home");
  }
}

static void test_the_hosts_defaults_stay_out_of_saved_xml(void** state) {
  Sandbox* box = *state;
  const char *prefixes[] = {NULL, "obs/"}, *names[] = {"low", "obs/low"};
  for (int i = 0; i < 2; i++) {
    mjSpec* host = robot(box, "<default><geom margin='.1'/><joint damping='5'/></default>");
    attach(box, host, kStack, prefixes[i], affine_identity());
    const mjModel* model = compile(box, parse(box, as_xml(box, host)));
    assert_int_equal(mj_name2id(model, mjOBJ_BODY, names[i]), 3);
    for (int g = 0; g < model->ngeom; g++)
      assert_near(model->geom_margin[g], model->geom_bodyid[g] == 1 ? 0.1 : 0, 0);
    for (int d = 1; d < model->nv; d++) assert_near(model->dof_damping[d], 0, 0);
    assert_home_keeps_the_scene(box, model, "home");
  }
}

static const mjModel* with_settings(Sandbox* box, const char* settings) {
  mjSpec* host = robot(box, settings);
  attach(box, host, kStack, "obs/", affine_identity());
  return compile(box, parse(box, as_xml(box, host)));
}

static void test_the_host_keeps_its_options_and_gains_room(void** state) {
  const mjModel* model = with_settings(*state, "<compiler conflict='error'/><size memory='1M'/>");
  assert_true(model->opt.timestep == 0.004 && model->opt.cone == mjCONE_PYRAMIDAL);
  assert_int_equal(model->narena, 21 << 20);
  assert_true(model->vis.global.offwidth == 1280 && model->vis.global.offheight == 480);
  assert_int_equal(with_settings(*state, "<size njmax='700'/>")->njmax, 700);
  model = with_settings(*state, "<compiler conflict='merge'/>");
  assert_true(model->opt.timestep == 0.001 && model->opt.cone == mjCONE_ELLIPTIC);
}

static void assert_refused(Sandbox* box, mjSpec* host, const mjSpec* scene, const char* prefix,
                           Affine pose, const char* cause) {
  const char* before = as_xml(box, host);
  assert_false(attach_scene(box->arena, host, scene, prefix, pose, &box->error));
  assert_int_equal(box->error.kind, ERROR_INPUT);
  assert_contains(box->error.message, cause);
  assert_string_equal(as_xml(box, host), before);
}

static void test_a_refusal_leaves_the_host_as_it_was(void** state) {
  Sandbox* box = *state;
  mjSpec *host = robot(box, ""), *scene = parse(box, kStack);
  Affine none = affine_identity();
  attach(box, host, kStack, "obs/", none);
  assert_refused(box, host, scene, "obs/", none, "already has a body \"obs/low\"");
  assert_refused(box, host, scene, "b/", (Affine){mat_scale(none.linear, 2), {0, 0, 0}}, "scales");
  assert_refused(box, host, scene, "b/", (Affine){mat_scale(none.linear, -1), {0, 0, 0}}, "mirror");
  assert_refused(box, host, scene, "b/", (Affine){none.linear, {NAN, 0, 0}}, "finite");
  scene->compiler.alignfree = true;
  assert_refused(box, host, scene, "b/", none, "align=\"false\"");
}

int main(void) {
  sensor_register();
  const struct CMUnitTest tests[] = {SANDBOXED(test_two_scenes_rest_in_one_host),
                                     SANDBOXED(test_any_joint_and_frame_is_placed),
                                     SANDBOXED(test_a_host_made_by_attaching),
                                     SANDBOXED(test_the_hosts_defaults_stay_out_of_saved_xml),
                                     SANDBOXED(test_the_host_keeps_its_options_and_gains_room),
                                     SANDBOXED(test_a_refusal_leaves_the_host_as_it_was)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
