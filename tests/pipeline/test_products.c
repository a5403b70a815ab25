// What a fit gives under each option, and from each kind of input.
#include <atrest.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/blocks.h"
#include "harness/example.h"
#include "harness/snapshot.h"
#include "simulator/simulator.h"

static void release_result(void* result) {
  atrest_result_free(result);
}

static AtrestResult* fit(Sandbox* box, const AtrestOptions* options) {
  AtrestResult* result;
  AtrestError error;
  if (atrest_fit_file(MANIFEST, options, &result, &error) != ATREST_OK)
    fail_msg("%s", error.message);
  arena_defer(box->arena, release_result, result);
  return result;
}

static mjModel* load(Sandbox* box, const char* path) {
  char cause[1024];
  mjModel* model = own_model(box->arena, mj_loadXML(path, NULL, cause, sizeof cause));
  if (!model) fail_msg("%s", cause);
  return model;
}

static mjSpec* spec_of(Sandbox* box, const AtrestResult* result) {
  mjSpec* spec;
  assert_int_equal(atrest_result_spec(result, &spec, NULL), ATREST_OK);
  return own_spec(box->arena, spec);
}

static void test_the_files_and_the_spec_are_what_is_saved(void** state) {
  Sandbox* box = *state;
  write_example(box, "tower", 2);
  AtrestResult* result = fit(box, NULL);
  mjModel* unsaved = own_model(box->arena, mj_compile(spec_of(box, result), NULL));
  assert_non_null(unsaved);
  assert_int_equal(atrest_result_save(result, "out", NULL), ATREST_OK);
  int count = atrest_result_file_count(result);
  for (int i = 0; i < count; i++) {
    const AtrestFile* file = atrest_result_file(result, i);
    const char* saved = read_text(box->arena, arena_format(box->arena, "out/%s", file->path));
    assert_memory_equal(saved, file->data, file->size + 1);
  }
  assert_null(atrest_result_file(result, count));
  mjModel* saved = load(box, "out/scene.xml");
  assert_true(saved->ntex >= 2 && unsaved->ntex == saved->ntex && saved->ngeom == unsaved->ngeom);
  assert_memory_equal(saved->qpos0, unsaved->qpos0, 14 * sizeof(mjtNum));

  const AtrestObject* top = atrest_result_object(result, 1);
  mjModel* alone = load(box, arena_format(box->arena, "out/%s", top->model_file));
  assert_near(alone->body_mass[mj_name2id(alone, mjOBJ_BODY, top->name)], top->mass, 1e-6);
  assert_near(top->estimated_pose[11], top->pose[11], 1e-3);
  assert_true(top->point_count > 100);
  for (int i = 0; i < top->point_count; i++)
    assert_near(top->points[3 * i + 2], top->pose[11], 0.08);
}

static void test_options_add_and_remove_parts(void** state) {
  Sandbox* box = *state;
  write_example(box, "tower", 2);
  assert_int_equal(atrest_result_save(fit(box, NULL), "out", NULL), ATREST_OK);
  assert_true(path_exists("out/report.html") && path_exists("out/objects"));
  AtrestOptions options = atrest_default_options();
  options.texture = options.support = options.object_models = options.html = false;
  options.sensors = true;
  AtrestResult* result = fit(box, &options);
  assert_true(atrest_result_at_rest(result));
  assert_null(atrest_result_object(result, 0)->model_file);
  assert_int_equal(atrest_result_save(result, "out", NULL), ATREST_OK);
  assert_int_equal(folder_size("out"), 4);
  mjModel* model = load(box, "out/scene.xml");
  assert_true(model->ntex == 0 && model->nsensor == 2 && model->body_geomnum[0] == 0);
}

static void test_the_callers_options_go_over_the_manifests(void** state) {
  Sandbox* box = *state;
  write_example(box, "tower", 2);
  add_to_manifest(box, "\"options\": {\"retries\": 7, \"max_hulls\": 5, \"textur\": false}");
  AtrestOptions options = atrest_default_options();
  options.max_hulls = 9;
  const char* report = atrest_result_report(fit(box, &options));
  assert_contains(report, "\"retries\": 7");
  assert_contains(report, "\"max_hulls\": 9");
  assert_contains(report, "textur\\\"");

  assert_int_equal(atrest_read_options(MANIFEST, &options, NULL), ATREST_OK);
  options.retries = atrest_default_options().retries;
  report = atrest_result_report(fit(box, &options));
  assert_contains(report, "\"retries\": 3");
  assert_contains(report, "\"max_hulls\": 5");
}

static const char kHost[] =
    "<mujoco><compiler meshdir='parts'/><option timestep='0.001'/>"
    "<asset><mesh name='tip' file='tip.obj'/></asset>"
    "<worldbody><body name='arm' pos='%s'><joint/><geom type='mesh' mesh='tip'/></body></worldbody>"
    "<keyframe><key name='home' qpos='0.3'/></keyframe></mujoco>";

static AtrestResult* fit_beside_arm(Sandbox* box, const char* position) {
  (void)mkdir("robot", 0777);
  (void)mkdir("robot/parts", 0777);
  write_text("robot/parts/tip.obj",
             "v 0 0 0\nv .1 0 0\nv 0 .1 0\nv 0 0 .1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
  write_text("robot/arm.xml", arena_format(box->arena, kHost, position));
  AtrestOptions options = atrest_default_options();
  options.host = "robot/arm.xml";
  return fit(box, &options);
}

static void test_a_host_sets_the_options_and_keeps_its_keyframes(void** state) {
  Sandbox* box = *state;
  write_example(box, "tower", 2);
  AtrestResult* result = fit_beside_arm(box, "0 0 1");
  assert_true(atrest_result_at_rest(result));
  assert_contains(atrest_result_report(result), "\"timestep\": 0.001");
  assert_contains(atrest_result_report(result), "\"warnings\": []");
  assert_int_equal(atrest_result_save(result, "far/away", NULL), ATREST_OK);
  mjModel* model = load(box, "far/away/combined.xml");
  assert_true(model->opt.timestep == 0.001 && mj_name2id(model, mjOBJ_BODY, "obs/box1") == 3);
  assert_near(model->key_qpos[0], 0.3, 0);
  for (int i = 1; i < model->nq; i++) assert_near(model->key_qpos[i], model->qpos0[i], 1e-8);

  assert_int_equal(atrest_result_save(fit(box, NULL), "far/away", NULL), ATREST_OK);
  assert_false(path_exists("far/away/combined.xml"));
  assert_contains(atrest_result_report(fit_beside_arm(box, "0 0 0.01")), "deep in the host's");
}

static void test_attach_checks_its_pose(void** state) {
  Sandbox* box = *state;
  write_example(box, "tower", 2);
  mjSpec *scene = spec_of(box, fit(box, NULL)), *host = own_spec(box->arena, mj_makeSpec());
  const double by_rows[16] = {0, -1, 0, 2, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  const double by_columns[16] = {0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 2, 0, 0, 1};
  AtrestError error;
  assert_int_equal(atrest_attach(host, scene, "a/", by_columns, &error), ATREST_ERROR_INPUT);
  assert_contains(error.message, "by rows");
  assert_int_equal(atrest_attach(host, scene, "a/", NULL, &error), ATREST_OK);
  assert_int_equal(atrest_attach(host, scene, "b/", by_rows, &error), ATREST_OK);
  const mjModel* model = own_model(box->arena, mj_compile(host, NULL));
  assert_non_null(model);
  assert_near(model->qpos0[14], 2 - model->qpos0[1], 1e-9);
  assert_near(model->qpos0[15], model->qpos0[0], 1e-9);
}

static void test_a_scene_in_memory_is_fitted(void** state) {
  Sandbox* box = *state;
  Snapshot shot = snapshot_take(box->arena);
  Camera seen = shot.camera;
  Mat3 m = seen.pose.linear;
  Vec3 eye = seen.pose.offset;
  const double camera[16] = {m.x.x, m.y.x, m.z.x, eye.x, m.x.y, m.y.y, m.z.y, eye.y,
                             m.x.z, m.y.z, m.z.z, eye.z, 0,     0,     0,     1};
  const double pose[16] = {1, 0, 0, 0.004, 0, 1, 0, 0, 0, 0, 1, 0.017, 0, 0, 0, 1};
  Hull brick = box_hull(box->arena, kSnapshotBrick);
  int32_t triangles[36];
  for (int i = 0; i < 36; i++) triangles[i] = brick.faces[i / 3].v[i % 3];
  AtrestView view = {sizeof view, shot.depth, shot.mask, NULL,       camera,     .fx = seen.fx,
                     seen.fy,     seen.cx,    seen.cy,   seen.width, seen.height};
  AtrestPrior prior = {.size = sizeof prior,
                       .name = "brick",
                       .mask_id = 1,
                       .mass = 0.3,
                       .vertices = &brick.vertices[0].x,
                       .vertex_count = 8,
                       .triangles = triangles,
                       .triangle_count = 12,
                       .pose = pose};
  AtrestScene scene = {sizeof scene, &view, &prior, .view_count = 1, .object_count = 1};

  AtrestResult* result;
  AtrestError error;
  if (atrest_fit_scene(&scene, NULL, &result, &error) != ATREST_OK) fail_msg("%s", error.message);
  arena_defer(box->arena, release_result, result);
  const AtrestObject* object = atrest_result_object(result, 0);
  assert_true(atrest_result_at_rest(result) && object->fit < 5e-4);
  assert_near(object->mass, 0.3, 1e-9);
  assert_near(object->pose[11], kSnapshotBrick.z / 2, 2e-3);

  prior.size = 0;
  assert_int_equal(atrest_fit_scene(&scene, NULL, &result, &error), ATREST_ERROR_INPUT);
  assert_contains(error.message, "AtrestPrior");
  scene.views = NULL;
  assert_int_equal(atrest_fit_scene(&scene, NULL, &result, &error), ATREST_ERROR_INPUT);
  assert_contains(error.message, "views");
}

static void test_a_model_in_memory_is_validated(void** state) {
  Sandbox* box = *state;
  write_example(box, "tower", 2);
  mjModel* model = own_model(box->arena, mj_compile(spec_of(box, fit(box, NULL)), NULL));
  AtrestValidateOptions options = atrest_default_validate_options();
  options.suites = "settle";
  options.seconds = 0.5;
  for (int lifted = 0; lifted < 2; lifted++) {
    AtrestValidation* validation;
    model->qpos0[9] += 0.02 * lifted;
    assert_int_equal(atrest_validate_model(model, &options, &validation, NULL), ATREST_OK);
    assert_int_equal(atrest_validation_passed(validation), !lifted);
    if (lifted) assert_contains(atrest_validation_summary(validation), "floats");
    atrest_validation_free(validation);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_the_files_and_the_spec_are_what_is_saved),
      SANDBOXED(test_options_add_and_remove_parts),
      SANDBOXED(test_the_callers_options_go_over_the_manifests),
      SANDBOXED(test_a_host_sets_the_options_and_keeps_its_keyframes),
      SANDBOXED(test_attach_checks_its_pose),
      SANDBOXED(test_a_scene_in_memory_is_fitted),
      SANDBOXED(test_a_model_in_memory_is_validated)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
