// Models that use MuJoCo's own plugins, or others.
#include "models.h"

#define WITH(plugin, head, world)                                    \
  MODEL("<extension><plugin plugin='" plugin "'/></extension>" head, \
        FLOOR CUBE("box", "1 0 0.05", "") "" world "")

static const char kPid[] =
    WITH("mujoco.pid",
         "<actuator><plugin joint='j' plugin='mujoco.pid'><config key='kp' value='4'/></plugin>"
         "</actuator>",
         "<body pos='0 0 .2'><joint name='j' damping='1'/><geom size='.02'/></body>");

static void assert_refused(Sandbox* box, const char* path, const char* message) {
  const Validation* validation;
  assert_false(validate_file(box->arena, path, options_for(0, 1), &validation, &box->error));
  assert_int_equal(box->error.kind, ERROR_INPUT);
  assert_contains(box->error.message, message);
}

static void a_plugin_is_loaded_when_a_model_needs_it(void** state) {
  assert_null(mjp_getPlugin("mujoco.pid", NULL));
  assert_int_equal(validate_xml(*state, kPid, options_for(0, 1))->status, STATUS_PASS);
  const int count = mjp_pluginCount();
  assert_null(mjp_getPlugin("mujoco.elasticity.cable", NULL));
  assert_int_equal(validate_xml(*state, kPid, options_for(0, 1))->status, STATUS_PASS);
  assert_int_equal(mjp_pluginCount(), count);
}

static void several_libraries_are_loaded_for_one_text(void** state) {
  Sandbox* box = *state;
  const ModelText text = {
      .xml = WITH("mujoco.elasticity.cable",
                  "<extension><plugin plugin='mujoco.sensor.touch_grid'/></extension>"
                  "<sensor><plugin plugin='mujoco.sensor.touch_grid' objtype='site' objname='s'>"
                  "<config key='size' value='2 2'/><config key='fov' value='45 45'/>"
                  "<config key='gamma' value='0'/><config key='nchannel' value='1'/></plugin>"
                  "</sensor>",
                  "<site name='s'/><composite type='cable' curve='s' count='4 1 1' size='.3' "
                  "offset='0 0 1' initial='none'><plugin plugin='mujoco.elasticity.cable'>"
                  "<config key='twist' value='1e5'/><config key='bend' value='1e5'/></plugin>"
                  "<joint kind='main' damping='.05'/><geom type='capsule' size='.005'/>"
                  "</composite>")};
  const Validation* validation;
  assert_succeeds(box,
                  validate_text(box->arena, &text, options_for(0, 1), &validation, &box->error));
  assert_int_equal(validation->model->nplugin, 2);
  assert_int_equal(validation->status, STATUS_PASS);
}

static void a_missing_plugin_is_named_with_what_to_do(void** state) {
  write_text("theirs.xml", WITH("lab.magnet", "", ""));
  assert_refused(*state, "theirs.xml", "the plugin lab.magnet is missing");
  assert_refused(*state, "theirs.xml", "LD_PRELOAD");
  write_text("typo.xml", WITH("mujoco.sdf.donut", "", ""));
  assert_refused(*state, "typo.xml", "mujoco.sdf.torus");
}

static void a_binary_model_needs_its_plugins_in_their_places(void** state) {
  Sandbox* box = *state;
  const Validation* validation = validate_xml(box, kPid, options_for(1U << SUITE_DROP, 1));
  mjModel model = *validation->model;
  mj_saveModel(&model, "same.mjb", NULL, 0);
  assert_succeeds(
      box, validate_file(box->arena, "same.mjb", options_for(0, 1), &validation, &box->error));
  model.plugin = (int[]){mjp_pluginCount()};
  mj_saveModel(&model, "other.mjb", NULL, 0);
  assert_refused(box, "other.mjb", "validate its XML");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(a_plugin_is_loaded_when_a_model_needs_it),
      SANDBOXED(several_libraries_are_loaded_for_one_text),
      SANDBOXED(a_missing_plugin_is_named_with_what_to_do),
      SANDBOXED(a_binary_model_needs_its_plugins_in_their_places),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
