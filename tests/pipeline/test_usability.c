// A fitted scene is good to play in: the upper of two stacked boxes is dropped, pushed and lifted.
#include <atrest.h>

#include "harness/example.h"
#include "simulator/convert.h"
#include "simulator/simulator.h"

typedef struct {
  mjModel* model;
  mjData* data;
  int top, base;  // body ids
} Playground;

// A hand that slides up and down, with a pad on each side along y. It stands at the box's middle
// and is turned like it, and its pads are 3 mm from the box. Contacts are MuJoCo's defaults.
static const char kHost[] =
    "<mujoco><include file='out/scene.xml'/>"
    "<default><default class='pad'><geom type='box' size='.015 .004 .008' mass='.05' friction='1'/>"
    "<joint type='slide' damping='20'/></default></default>"
    "<worldbody><body pos='%f %f %f' xyaxes='%f %f 0 %f %f 0' gravcomp='1'>"
    "<inertial pos='0 0 0' mass='.5' diaginertia='.001 .001 .001'/>"
    "<joint name='lift' type='slide' axis='0 0 1' damping='100'/>"
    "<body pos='0 %f 0' gravcomp='1'><joint name='left' class='pad' axis='0 -1 0'/>"
    "<geom class='pad'/></body>"
    "<body pos='0 %f 0' gravcomp='1'><joint name='right' class='pad' axis='0 1 0'/>"
    "<geom class='pad'/></body>"
    "</body></worldbody>"
    "<actuator><position joint='lift' kp='2000'/><position joint='left' kp='1000'/>"
    "<position joint='right' kp='1000'/></actuator></mujoco>";

static void write_host(Arena* arena, const TrueObject* top) {
  Box bounds = top->solid.hulls[0].box;
  Vec3 middle = transform(top->pose, box_center(bounds));
  Vec3 x = top->pose.linear.x, y = top->pose.linear.y;
  double reach = (bounds.high.y - bounds.low.y) / 2 + 0.004 + 0.003;
  write_text("host.xml", arena_format(arena, kHost, middle.x, middle.y, middle.z, x.x, x.y, y.x,
                                      y.y, reach, -reach));
}

static Playground fit_and_load(Sandbox* box, const char* file) {
  ExampleTruth truth = write_example(box, "tower", 2);
  AtrestResult* result;
  assert_int_equal(atrest_fit_file(MANIFEST, NULL, &result, NULL), ATREST_OK);
  assert_true(atrest_result_at_rest(result));
  assert_int_equal(atrest_result_save(result, "out", NULL), ATREST_OK);
  atrest_result_free(result);
  write_host(box->arena, &truth.objects[1]);

  mjModel* model =
      own_model(box->arena, mj_loadXML(file, NULL, box->error.message, sizeof box->error.message));
  assert_succeeds(box, model);
  mjData* data = own_data(box->arena, mj_makeData(model));
  mj_forward(model, data);
  return (Playground){model, data, mj_name2id(model, mjOBJ_BODY, truth.objects[1].name),
                      mj_name2id(model, mjOBJ_BODY, truth.objects[0].name)};
}

static Vec3 center(Playground play, int body) {
  return load_vec(ROW(play.data->xipos, body, 3));
}

static void run(Playground play, double seconds) {
  for (long i = lround(seconds / play.model->opt.timestep); i > 0; i--)
    mj_step(play.model, play.data);
  for (int w = 0; w < mjNWARNING; w++) assert_int_equal(play.data->warning[w].number, 0);
}

static void move_top(Playground play, Vec3 shift) {
  mjtNum* qpos = play.data->qpos + play.model->jnt_qposadr[play.model->body_jntadr[play.top]];
  store_vec(qpos, add(load_vec(qpos), shift));
}

static void assert_comes_to_rest(Playground play) {
  run(play, 2);
  Vec3 before = center(play, play.top);
  run(play, 1);
  assert_true(distance(center(play, play.top), before) < 1e-4);
  for (int i = 0; i < play.data->ncon; i++) assert_true(play.data->contact[i].dist > -3e-4);
}

static void test_an_object_can_be_dropped(void** state) {
  Playground play = fit_and_load(*state, "out/scene.xml");
  Vec3 start = center(play, play.top);
  move_top(play, vec3(0, 0, 0.1));
  assert_comes_to_rest(play);
  assert_true(distance(center(play, play.top), start) < 0.01);
  assert_near(center(play, play.top).z, start.z, 1e-3);
}

// Leads the box 10 cm along y in 2 s, as a compliant arm would. Returns the mean force in weights.
static double lead(Playground play) {
  const double speed = 0.05, frequency = 40;
  double step = play.model->opt.timestep, mass = play.model->body_mass[play.top];
  double start = center(play, play.top).y, before = start, impulse = 0;
  mjtNum* push = ROW(play.data->xfrc_applied, play.top, 6);
  for (int i = 0; i * step < 2; i++) {
    double y = center(play, play.top).y, lag = start + speed * i * step - y;
    push[1] = mass * frequency * (frequency * lag + 2 * (speed - (y - before) / step));
    impulse += push[1] * step;
    before = y;
    run(play, step);
  }
  push[1] = 0;
  return impulse / (2 * 9.81 * mass);
}

// On the table, friction of 0.8 holds it against 0.6 of its weight, and takes 0.8 when it slides.
static void test_an_object_can_be_pushed(void** state) {
  Playground play = fit_and_load(*state, "out/scene.xml");
  move_top(play, vec3(-0.15, 0, 0.002 - 2 * center(play, play.base).z));
  assert_comes_to_rest(play);
  Vec3 start = center(play, play.top);
  ROW(play.data->xfrc_applied, play.top, 6)[1] = 0.6 * 9.81 * play.model->body_mass[play.top];
  run(play, 0.3);
  assert_true(distance(center(play, play.top), start) < 1e-3);

  assert_near(lead(play), 0.8, 0.05);
  assert_comes_to_rest(play);
  Vec3 moved = sub(center(play, play.top), start);
  assert_near(moved.y, 0.095, 0.005);
  assert_near(moved.z, 0, 1e-3);
}

static void test_an_object_can_be_lifted_off_the_stack(void** state) {
  Playground play = fit_and_load(*state, "host.xml");
  Vec3 top = center(play, play.top), base = center(play, play.base);
  play.data->ctrl[1] = play.data->ctrl[2] = 0.013;  // squeezes with 10 N
  run(play, 0.5);
  for (int i = 1; i <= 50; i++) {
    play.data->ctrl[0] = 0.002 * i;
    run(play, 0.02);
  }
  run(play, 1);
  assert_near(center(play, play.top).z - top.z, 0.1, 2e-3);
  assert_true(distance(center(play, play.base), base) < 1e-3);
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOXED(test_an_object_can_be_dropped),
                                     SANDBOXED(test_an_object_can_be_pushed),
                                     SANDBOXED(test_an_object_can_be_lifted_off_the_stack)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
