// A host that knows only MuJoCo, and loads the built library as a plugin.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/command.h"
#include "harness/example.h"
#include "simulator/simulator.h"

// Where the sensor has its drift and its flag.
enum { DRIFT = 0, AT_REST = 10 };

// MuJoCo passes its handler no context.
static char logged[1 << 14];

static void log_message(const mjLogMessage* message) {
  if (message->level != mjLOG_WARNING && message->level != mjLOG_ERROR) return;
  size_t length = strlen(logged);
  (void)snprintf(logged + length, sizeof logged - length, "%s\n", message->subject);
  if (message->level == mjLOG_ERROR) fail_msg("%s", logged);
}

static int open_host(void** state) {
  logged[0] = '\0';
  return sandbox_open(state) | setenv("ATREST_CACHE", "cache", 1);
}

static mjSpec* parse(Sandbox* box, const char* path, const char* content_type) {
  char cause[1024];
  return own_spec(box->arena, mj_parse(path, content_type, NULL, cause, sizeof cause));
}

static void run(const mjModel* model, mjData* data, double seconds) {
  for (double end = data->time + seconds; data->time < end;) mj_step(model, data);
}

static const mjtNum* read_sensor(const mjModel* model, const mjData* data, const char* name) {
  int id = mj_name2id(model, mjOBJ_SENSOR, name);
  assert_true(id >= 0);
  return data->sensordata + model->sensor_adr[id];
}

static void test_two_scenes_rest_in_one_host_until_one_is_pushed(void** state) {
  Sandbox* box = *state;
  write_example(box, "tower", 3);
  add_to_manifest(box, "\"options\": {\"sensors\": true}");
  assert_int_equal(rename("in", "first"), 0);
  write_example(box, "lean", 0);
  write_text("host.xml",
             "<mujoco><asset><model name='a' file='first/scene.json'/>"
             "<model name='b' file='in/scene.json'/></asset>"
             "<worldbody><attach model='a' prefix='a/'/>"
             "<frame pos='3 0 0'><attach model='b' prefix='b/'/></frame></worldbody></mujoco>");
  char cause[1024];
  mjModel* model = own_model(box->arena, mj_loadXML("host.xml", NULL, cause, sizeof cause));
  if (!model) fail_msg("%s\n%s", cause, logged);
  assert_null(strstr(logged, "atrest:"));
  assert_true(model->njnt > 4 && model->opt.cone == mjCONE_PYRAMIDAL);
  mjData* data = own_data(box->arena, mj_makeData(model));
  run(model, data, 1);
  for (int i = 0; i < model->nq; i++) assert_near(data->qpos[i], model->qpos0[i], 1e-3);
  const mjtNum* top = read_sensor(model, data, "a/box2_rest");
  assert_true(top[AT_REST] == 1 && top[DRIFT] < 1e-3);

  int body = mj_name2id(model, mjOBJ_BODY, "a/box2");
  data->xfrc_applied[6 * (ptrdiff_t)body] = 15 * model->body_mass[body];
  run(model, data, 0.1);
  assert_true(top[AT_REST] == 0 && top[DRIFT] > 5e-3);
}

static void test_a_manifest_is_known_by_extension_or_content_type(void** state) {
  Sandbox* box = *state;
  write_example(box, "tower", 2);
  assert_int_equal(link(MANIFEST, "in/scene.ATREST") | link(MANIFEST, "in/scene.txt"), 0);
  mjSpec* specs[] = {parse(box, MANIFEST, NULL), parse(box, "in/scene.ATREST", NULL),
                     parse(box, "in/scene.txt", "model/atrest")};
  assert_int_equal(folder_size("cache"), 1);
  assert_int_equal(rename("cache", "gone") | rename("in", "gone/in"), 0);
  for (int i = 0; i < 3; i++) {
    assert_non_null(specs[i]);
    const mjModel* model = own_model(box->arena, mj_compile(specs[i], NULL));
    assert_true(model && model->njnt == 2 && model->ntex >= 2);
  }
  assert_string_equal(logged, "");
}

static void test_the_cache_can_be_turned_off(void** state) {
  write_example(*state, "tower", 2);
  assert_int_equal(setenv("ATREST_CACHE", "off", 1) | setenv("XDG_CACHE_HOME", ".", 1), 0);
  assert_non_null(parse(*state, MANIFEST, NULL));
  assert_int_equal(folder_size("."), 1);
  assert_int_equal(unsetenv("ATREST_CACHE"), 0);
  assert_non_null(parse(*state, MANIFEST, NULL));
  assert_int_equal(folder_size("atrest"), 1);
}

static void test_other_json_is_left_alone(void** state) {
  write_text("other.json", "{\"name\": \"atrest\", \"inner\": {\"atrest\": 1}}");
  assert_null(parse(*state, "other.json", NULL));
  assert_null(parse(*state, "absent.json", NULL));
  assert_null(strstr(logged, "atrest:"));
}

static void test_a_failure_is_logged_with_its_cause(void** state) {
  write_example(*state, "tower", 2);
  assert_int_equal(unlink("in/depth0.png"), 0);
  assert_null(parse(*state, MANIFEST, NULL));
  assert_contains(logged, "depth0.png");
  add_to_manifest(*state, "\"options\": {\"method\": \"magic\"}");
  assert_null(parse(*state, MANIFEST, NULL));
  assert_contains(logged, "sparcs");
}

static void test_a_scene_that_does_not_rest_loads_with_a_warning_each_time(void** state) {
  write_example(*state, "floating", 0);
  for (int i = 0; i < 2; i++) {
    logged[0] = '\0';
    assert_non_null(parse(*state, MANIFEST, NULL));
    assert_contains(logged, "is not at rest: nothing");
  }
}

static void test_a_second_copy_of_the_library_is_harmless(void** state) {
  Sandbox* box = *state;
  Process copy = process_start((char*[]){"cp", LIBRARY, "copy.so", NULL}, (char*[]){NULL});
  assert_exits(process_finish(box->arena, copy), 0);
  int plugins = mjp_pluginCount();
  mj_loadPluginLibrary("./copy.so");
  assert_int_equal(mjp_pluginCount(), plugins);
  write_example(box, "tower", 2);
  assert_non_null(parse(box, MANIFEST, NULL));
  assert_string_equal(logged, "");
}

#define HOSTED(test) cmocka_unit_test_setup_teardown(test, open_host, sandbox_close)

int main(void) {
  mju_setLogHandler(log_message);
  mj_loadPluginLibrary(LIBRARY);
  const struct CMUnitTest tests[] = {
      HOSTED(test_two_scenes_rest_in_one_host_until_one_is_pushed),
      HOSTED(test_a_manifest_is_known_by_extension_or_content_type),
      HOSTED(test_the_cache_can_be_turned_off),
      HOSTED(test_other_json_is_left_alone),
      HOSTED(test_a_failure_is_logged_with_its_cause),
      HOSTED(test_a_scene_that_does_not_rest_loads_with_a_warning_each_time),
      HOSTED(test_a_second_copy_of_the_library_is_harmless)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
