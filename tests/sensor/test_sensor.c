#include <pthread.h>

#include "harness/sandbox.h"
#include "sensor/sensor.h"
#include "simulator/convert.h"
#include "simulator/simulator.h"

enum { DRIFT = 0, ROTATION = 1, ENERGY = 2, DEPTH = 3, FORCE = 4, TORQUE = 7, AT_REST = 10 };
enum { OUTPUTS = 11, THREADS = 4, BOX = 1 };
static const double kGravity = 9.81;

// A 2 kg box and a 1 kg ball on a floor. Their sensors share an instance.
static const char kFloor[] =
    "<mujoco><option %s/><extension><plugin plugin='atrest.rest'>"
    "<instance name='shared'>%s</instance></plugin></extension><worldbody>"
    "<geom type='plane' size='1 1 1' friction='.5'/>"
    "<body name='box' pos='0 0 .05'><freejoint/>"
    "<geom type='box' size='.1 .1 .05' mass='2' friction='.5'/></body>"
    "<body name='ball' pos='0 1 .1'><freejoint/><geom size='.1' mass='1'/></body></worldbody>"
    "<sensor><plugin instance='shared' %s/>"
    "<plugin instance='shared' objtype='body' objname='ball'/></sensor></mujoco>";
static const char kOnBox[] = "objtype='body' objname='box'";

typedef struct {
  mjModel* model;
  mjData* data;
} World;

static World load(Sandbox* box, const char* xml) {
  mjSpec* spec = own_spec(box->arena, mj_parseXMLString(xml, NULL, box->error.message, 1000));
  assert_succeeds(box, spec != NULL);
  mjModel* model = own_model(box->arena, mj_compile(spec, NULL));
  if (!model) fail_msg("%s", mjs_getError(spec));
  return (World){model, own_data(box->arena, mj_makeData(model))};
}

static World on_floor(Sandbox* box, const char* option, const char* config) {
  return load(box, arena_format(box->arena, kFloor, option, config, kOnBox));
}

static const mjtNum* run(World world, double seconds) {
  for (long i = lround(seconds / world.model->opt.timestep); i > 0; i--)
    mj_step(world.model, world.data);
  mj_forward(world.model, world.data);
  return world.data->sensordata;
}

static void push(World world, double newtons) {
  ROW(world.data->xfrc_applied, BOX, 6)[0] = newtons;
}

static void test_a_pushed_body_leaves_rest_and_returns_to_it(void** state) {
  const char* options[] = {"cone='elliptic'", "cone='elliptic' integrator='RK4'",
                           "cone='elliptic' integrator='implicitfast'"};
  for (int i = 0; i < 3; i++) {
    World world = on_floor(*state, options[i], "");
    assert_int_equal(world.model->nsensordata, 2 * OUTPUTS);
    const mjtNum* out = run(world, 1);
    assert_true(out[AT_REST] == 1 && out[DRIFT] < 1e-3 && out[ENERGY] < 1e-9);
    assert_near(out[DEPTH], 0.05 - world.data->qpos[2], 1e-9);

    push(world, 2 * kGravity);
    run(world, 0.2);
    assert_true(out[AT_REST] == 0 && out[OUTPUTS + AT_REST] == 1);
    assert_near(out[FORCE], world.data->qacc[0] / kGravity, 1e-9);
    assert_near(out[DRIFT], 0.25 * kGravity * square(0.2), 0.01);
    assert_near(out[ENERGY], square(0.5 * kGravity * 0.2), 0.1);

    push(world, 0);
    run(world, 1.5);
    assert_true(out[AT_REST] == 1 && out[DRIFT] > 0.15);
  }
}

static void test_rest_takes_the_duration_in_steps(void** state) {
  World world = on_floor(*state, "gravity='0 0 0'", "<config key='duration' value='0.1'/>");
  run(world, 0.098);
  for (int i = 0; i < 10; i++) assert_true(run(world, 0)[AT_REST] == 0);
  assert_true(run(world, 0.002)[AT_REST] == 1);
}

static void test_each_limit_can_deny_rest(void** state) {
  Sandbox* box = *state;
  const char* keys[] = {"max_speed", "max_wrench", "max_drift", "max_rotation", "max_penetration"};
  for (int i = 0; i < 5; i++) {
    for (int wide = 0; wide < 2; wide++) {
      const char* config =
          arena_format(box->arena, "<config key='%s' value='%s'/>", keys[i], wide ? "1" : "1e-30");
      World world = on_floor(box, "", config);
      world.data->qpos[6] = 0.01;
      assert_true(run(world, 0.6)[AT_REST] == wide);
    }
  }
}

static void test_a_falling_and_turned_body(void** state) {
  World world = on_floor(*state, "", "");
  world.data->qpos[2] += 1;
  mju_axisAngle2Quat(world.data->qpos + 3, (mjtNum[]){0, 0, 1}, M_PI / 2);
  ROW(world.data->xfrc_applied, BOX, 6)[5] = 3;
  const mjtNum* out = run(world, 0);
  assert_near(out[DRIFT], hypot(1, 0.2), 1e-12);
  assert_near(out[ROTATION], M_PI / 2, 1e-12);
  assert_near(out[DEPTH], 0, 0);
  assert_near(distance(load_vec(out + FORCE), vec3(0, 0, -1)), 0, 1e-12);
  double radius = sqrt((0.01 + 0.01 + 0.0025) / 3);
  assert_near(distance(load_vec(out + TORQUE), vec3(0, 0, 3 / (2 * kGravity * radius))), 0, 1e-9);
}

static void test_welded_bodies_read_as_one(void** state) {
  Sandbox* box = *state;
  const char* xml =
      "<mujoco><extension><plugin plugin='atrest.rest'/></extension>"
      "<asset><mesh name='m' vertex='0 0 0  .2 0 0  0 .1 0  0 0 .3'/></asset><worldbody>"
      "<body name='a' pos='1 2 3' euler='10 20 30'><freejoint/><geom type='box' size='.1 .2 .3'/>"
      "%s<geom type='mesh' mesh='m' pos='.5 .1 0' euler='0 40 0'/>%s</body></worldbody>"
      "<sensor><plugin plugin='atrest.rest' objtype='body' objname='a'/></sensor></mujoco>";
  World worlds[] = {load(box, arena_format(box->arena, xml, "", "")),
                    load(box, arena_format(box->arena, xml, "<body>", "</body>"))};
  for (int w = 0; w < 2; w++) {
    for (int i = 0; i < 6; i++) worlds[w].data->qvel[i] = worlds[w].data->qfrc_applied[i] = i + 1;
    run(worlds[w], 0.1);
    mj_energyVel(worlds[w].model, worlds[w].data);
    assert_near(worlds[w].data->sensordata[ENERGY], worlds[w].data->energy[1], 1e-9);
  }
  for (int i = 0; i < OUTPUTS; i++)
    assert_near(worlds[0].data->sensordata[i], worlds[1].data->sensordata[i], 1e-3);
}

static void test_reset_clears_and_a_copy_carries_on(void** state) {
  Sandbox* box = *state;
  World world = on_floor(box, "gravity='0 0 0'", "");
  run(world, 0.15);
  World fresh = {world.model, own_data(box->arena, mj_copyData(NULL, world.model, world.data))};
  World reused = {world.model, own_data(box->arena, mj_makeData(world.model))};
  mj_copyData(reused.data, world.model, world.data);
  mj_resetData(world.model, world.data);
  assert_true(run(world, 0.1)[AT_REST] == 0);
  assert_true(run(fresh, 0.1)[AT_REST] == 1);
  assert_true(run(reused, 0.1)[AT_REST] == 1);
  assert_true(run(world, 0.1)[AT_REST] == 1);
}

static void* run_briefly(void* world) {
  run(*(World*)world, 0.8);
  return NULL;
}

static void test_threads_share_a_model(void** state) {
  Sandbox* box = *state;
  World alone = on_floor(box, "cone='elliptic'", ""), worlds[THREADS];
  pthread_t threads[THREADS];
  for (int t = 0; t < THREADS; t++) {
    worlds[t] = (World){alone.model, own_data(box->arena, mj_makeData(alone.model))};
    push(worlds[t], 6 * t * t);
    assert_int_equal(pthread_create(&threads[t], NULL, run_briefly, &worlds[t]), 0);
  }
  for (int t = 0; t < THREADS; t++) pthread_join(threads[t], NULL);
  for (int t = 0; t < THREADS; t++) {
    mj_resetData(alone.model, alone.data);
    push(alone, 6 * t * t);
    assert_memory_equal(run(alone, 0.8), worlds[t].data->sensordata, sizeof(mjtNum[2 * OUTPUTS]));
  }
  assert_true(worlds[0].data->sensordata[AT_REST] == 1);
  assert_true(worlds[THREADS - 1].data->sensordata[AT_REST] == 0);
}

static void assert_refused(Sandbox* box, const char* config, const char* target,
                           const char* cause) {
  const char* xml = arena_format(box->arena, kFloor, "", config, target);
  mjSpec* spec = own_spec(box->arena, mj_parseXMLString(xml, NULL, NULL, 0));
  assert_null(mj_compile(spec, NULL));
  assert_contains(mjs_getError(spec), cause);
}

static void test_a_bad_sensor_is_refused_with_its_cause(void** state) {
  Sandbox* box = *state;
  const char* values[] = {"-1", "nan", "fast", "1 2", "0,5"};
  for (int i = 0; i < 5; i++) {
    assert_refused(box, arena_format(box->arena, "<config key='max_speed' value='%s'/>", values[i]),
                   kOnBox, arena_format(box->arena, "max_speed is \"%s\"", values[i]));
  }
  assert_refused(box, "", "", "not on a body");
  assert_refused(box, "", "objtype='body' objname='world'", "not on a body");
}

static void test_a_sleeping_body_is_at_rest_until_it_is_pushed(void** state) {
  World world = on_floor(*state, "", "");
  world.model->opt.enableflags |= mjENBL_SLEEP;
  const mjtNum* out = run(world, 2);
  assert_int_equal(world.data->body_awake[BOX], mjS_ASLEEP);
  assert_true(out[AT_REST] == 1 && mju_norm3(out + FORCE) == 0 && mju_norm3(out + TORQUE) == 0);
  push(world, 20);
  out = run(world, 0.1);
  assert_true(out[AT_REST] == 0 && out[FORCE] > 0.1);
}

// Python pickles `plugin_data` as raw bytes, and another process then reads it.
static void test_the_data_holds_no_pointer(void** state) {
  World world = on_floor(*state, "", "<config key='duration' value='0.5'/>");
  assert_true(run(world, 0.4)[AT_REST] == 0 && run(world, 0.6)[AT_REST] == 1);
  assert_int_equal(world.data->plugin_data[0], 0);
}

int main(void) {
  sensor_register();
  sensor_register();
  const struct CMUnitTest tests[] = {SANDBOXED(test_a_pushed_body_leaves_rest_and_returns_to_it),
                                     SANDBOXED(test_rest_takes_the_duration_in_steps),
                                     SANDBOXED(test_each_limit_can_deny_rest),
                                     SANDBOXED(test_a_falling_and_turned_body),
                                     SANDBOXED(test_welded_bodies_read_as_one),
                                     SANDBOXED(test_reset_clears_and_a_copy_carries_on),
                                     SANDBOXED(test_threads_share_a_model),
                                     SANDBOXED(test_a_sleeping_body_is_at_rest_until_it_is_pushed),
                                     SANDBOXED(test_the_data_holds_no_pointer),
                                     SANDBOXED(test_a_bad_sensor_is_refused_with_its_cause)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
